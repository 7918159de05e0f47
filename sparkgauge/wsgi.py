from django.conf import settings
from django.core.wsgi import get_wsgi_application

from sparkgauge.celery import start_in_process

application = get_wsgi_application()

if not settings.ENVIRONMENT.redis_url:
    start_in_process()

"""The Celery app, and the worker that runs inside the web process when there is no Redis."""

import os
import threading
from functools import cache

from celery import Celery
from celery.beat import EmbeddedService, Scheduler

# Reading a cluster is mostly waiting, and one slow cluster must hold up no other.
WORKER_THREADS = 8

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sparkgauge.settings")

app = Celery("sparkgauge", include=["sizing.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise a task sent from another thread would go to Celery's default AMQP broker.
app.set_default()


@cache
def start_in_process() -> None:
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=WORKER_THREADS,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        # The in-memory broker would otherwise hold back messages while others run.
        prefetch_multiplier=0,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    EmbeddedService(app, thread=True, max_interval=1, scheduler_cls=Scheduler).start()
    app.tasks["sizing.tasks.sweep"].delay()

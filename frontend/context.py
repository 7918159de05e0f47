from typing import Any

from django.conf import settings
from django.http import HttpRequest

from sparkgauge import __version__

THEME_COOKIE = "sparkgauge_theme"


def site(request: HttpRequest) -> dict[str, Any]:
    theme = request.COOKIES.get(THEME_COOKIE)
    return {
        "actor": getattr(request, "actor", None),
        "has_login": settings.ENVIRONMENT.login,
        "theme": theme if theme in ("light", "dark") else "",
        "version": __version__,
    }

"""Who sent a request, and from which address."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from sizing.models import Actor


def attach_actor(request: Any, actor: Actor) -> None:
    request.actor = actor


def actor_of(request: Any) -> Actor:
    actor: Actor = request.actor
    return actor


def client_address(request: HttpRequest) -> str:
    """Only the entries that our own proxies added to X-Forwarded-For can be believed."""
    hops = [each.strip() for each in request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")]
    hops = [*filter(None, hops), request.META.get("REMOTE_ADDR", "")]
    return str(hops[max(len(hops) - 1 - settings.ENVIRONMENT.proxies, 0)])[:64]

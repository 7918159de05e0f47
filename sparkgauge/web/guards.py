"""Refusals that come before anything is read, and the headers that every response gets."""

import threading
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from sparkgauge.environment import is_loopback
from sparkgauge.web.errors import HttpError, http_error_of
from sparkgauge.web.refusals import refuse
from sparkgauge.web.requester import client_address

PROBES = ("/healthz", "/readyz")

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_READS = ("GET", "HEAD", "OPTIONS")
_MAX_TRACKED_CLIENTS = 10_000


class Guards:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response
        self._allowance = Allowance(settings.ENVIRONMENT.requests_per_minute)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path in PROBES:  # A kubelet sends the pod's own address as the host.
            request.META["HTTP_HOST"] = "localhost"
        fault = self._fault(request)
        response = refuse(request, fault) if fault else self._get_response(request)
        if response.status_code in (429, 503):
            response.setdefault("Retry-After", "5")
        response.setdefault("Content-Security-Policy", _POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    def _fault(self, request: HttpRequest) -> HttpError | None:
        if not settings.ENVIRONMENT.login:
            if not is_loopback(request.META.get("REMOTE_ADDR", "")):
                return HttpError(403, "forbidden", "Without login, only this machine is served.")
        elif request.path not in PROBES and not self._allowance.spend(client_address(request)):
            return HttpError(429, "too-many-requests", "Too many requests from this address.")
        if request.method not in _READS and _is_cross_origin(request):
            return HttpError(403, "cross-origin", "Writes from another site are refused.")
        return None

    def process_view(self, request: HttpRequest, view: Any, *_: object) -> HttpResponse | None:
        holder = getattr(view, "view_class", view)
        limit = getattr(holder, "max_body_bytes", settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        length = request.META.get("CONTENT_LENGTH") or "0"
        if not length.isdecimal() or int(length) > limit:
            return refuse(
                request, HttpError(413, "too-large", f"The body is over {limit >> 20} MiB.")
            )
        if length == "0" and "Transfer-Encoding" in request.headers:
            return refuse(request, HttpError(411, "length-required", "Send a Content-Length."))
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, HttpError(400, "invalid", "The address holds a NUL character."))
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        fault = http_error_of(error)
        return refuse(request, fault) if fault else None


def _is_cross_origin(request: HttpRequest) -> bool:
    """Any web page can make a browser post to a laptop's loopback. Programs send neither header."""
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    own = [f"{request.scheme}://{request.headers.get('Host')}", *settings.CSRF_TRUSTED_ORIGINS]
    return request.headers.get("Origin", own[0]) not in own


class Allowance:
    """A token bucket for each client, within this process, that holds one minute's requests."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self, client: str) -> bool:
        with self._lock:
            now = self._clock()
            left, since = self._buckets.pop(client, (self._per_minute, now))
            left = min(left + (now - since) * self._per_minute / 60, self._per_minute)
            self._buckets[client] = left - (left >= 1), now
            if len(self._buckets) > _MAX_TRACKED_CLIENTS:
                del self._buckets[next(iter(self._buckets))]
        return left >= 1

"""Error responses: the API's JSON for programs, and a page for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from sparkgauge.web.errors import HttpError, http_error_of


def is_for_program(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/metrics")) or "X-Requested-With" in request.headers


def refuse(request: HttpRequest, fault: HttpError) -> HttpResponse:
    if is_for_program(request):
        return JsonResponse(fault.body(), status=fault.status)
    return HttpResponse(render_to_string("error.html", {"fault": fault}), status=fault.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(
        request, http_error_of(exception) or HttpError(400, "invalid", "The request is malformed.")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, HttpError(403, "forbidden", str(exception) or "You may not do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, HttpError(404, "not-found", "There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, HttpError(500, "server-error", "sparkgauge failed; its log says where."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(
        request, HttpError(403, "csrf", "This page has expired. Reload it, and try again.")
    )

"""Error responses: the API's JSON for programs, and a page for people."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from api.errors import fault_of
from sizing.services.errors import Fault


def is_for_program(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/metrics")) or "X-Requested-With" in request.headers


def refuse(request: HttpRequest, fault: Fault) -> HttpResponse:
    if is_for_program(request):
        return JsonResponse(fault.body(), status=fault.status)
    return HttpResponse(render_to_string("error.html", {"fault": fault}), status=fault.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(
        request, fault_of(exception) or Fault(400, "invalid", "The request is malformed.")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Fault(403, "forbidden", str(exception) or "You may not do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Fault(404, "not-found", "There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Fault(500, "server-error", "sparkgauge failed; its log says where."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, Fault(403, "csrf", "This page has expired. Reload it, and try again."))

"""Every refusal as a Fault, whichever layer raised it."""

from django.core import exceptions as django_errors
from django.db import InterfaceError, OperationalError
from django.http import Http404
from django.http.multipartparser import MultiPartParserError
from rest_framework.exceptions import APIException
from rest_framework.response import Response

from sizing.base.values import InvalidInput, Value
from sizing.services.errors import DATABASE_DOWN, Fault, not_found

_TOO_LARGE: dict[type[Exception], str] = {
    django_errors.RequestDataTooBig: "The body is too large.",
    django_errors.TooManyFilesSent: "More than 1,000 files. Send one archive.",
    django_errors.TooManyFieldsSent: "Too many fields.",
}


class Error(Value, frozen=True):
    code: str
    field: str | None
    message: str


class Errors(Value, frozen=True):
    """The body of every refusal that is not a result."""

    errors: list[Error]


def fault_of(error: Exception) -> Fault | None:
    """None for what is our own fault."""
    match error:
        case Fault():
            return error
        case InvalidInput():
            return Fault(400, error.code, error.message, error.field)
        case django_errors.PermissionDenied():
            return Fault(403, "forbidden", str(error))
        case Http404():
            return not_found("page")
        case django_errors.DisallowedHost():
            return Fault(400, "unknown-host", "This server does not answer to that host name.")
        case MultiPartParserError() | django_errors.BadRequest():
            return Fault(400, "invalid", "The form's body is malformed.")
        case APIException():
            return Fault(error.status_code, error.default_code.replace("_", "-"), str(error.detail))
        case OperationalError() | InterfaceError():
            return DATABASE_DOWN
    message = _TOO_LARGE.get(type(error))
    return Fault(400, "too-large", message) if message else None


def handle(error: Exception, context: object) -> Response | None:
    fault = fault_of(error)
    return Response(fault.body(), status=fault.status) if fault else None

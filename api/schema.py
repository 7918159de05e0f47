"""One declaration for each operation, which both reads its request and describes it in OpenAPI."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, get_args, get_origin

import msgspec
from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import Errors, Refused
from api.http import Listing, Page, Paging, body_as, paged
from sizing.base.values import Json, Value
from sizing.core.findings import JobRejected
from sizing.core.kube.requirements import Requirements
from sparkgauge.web.queries import query_as, refuse_others
from sparkgauge.web.requester import actor_of

Function = Callable[..., Any]

# By route, the attributes of its view: a handler for each method, and any limit on the body.
VIEWS: dict[str, dict[str, object]] = defaultdict(dict)

_DOWNLOAD = {"description": "A file, of its format's own media type."}

_BINARY = {"type": "string", "format": "binary"}
_TEXT_MAP = {"type": "object", "additionalProperties": {"type": "string"}}
_REQUIREMENTS = {"type": "object", "properties": {"requests": _TEXT_MAP, "limits": _TEXT_MAP}}
_TYPE_MARK = "x-python-type"
_types: list[Any] = []


def _schema_of(kind: Any) -> Json:
    """A stand-in, until `fill_in_types` has them all and can share their components."""
    _types.append(kind)
    return {_TYPE_MARK: len(_types) - 1}


def files(*other_parts: str) -> Json:
    properties = {
        "file": {"type": "array", "items": _BINARY},
        **dict.fromkeys(other_parts, _BINARY),
    }
    form = {
        "type": "object",
        "properties": properties,
        "required": ["file"],
        "additionalProperties": False,
    }
    return {"multipart/form-data": form, "application/octet-stream": _BINARY}


def operation(
    method: str,
    route: str,
    status: int = 200,
    *,
    name: str = "",
    body: Any = None,
    as_shown: type[Value] = Value,
    max_body_bytes: int = 0,
    may_refuse: bool = False,
    answers: Mapping[int, Any] | None = None,
) -> Callable[[Function], None]:
    """Declare a function as an operation. Its own signature says what it takes and gives.

    A parameter named `body` is read from the JSON, less the fields that only `as_shown` has. Any
    other whose type is a struct is read from the query. A function that reads the body itself takes
    the `request`, and describes the `body` here.

    What it returns is sent with `status`: a Listing as one page, and an HttpResponse as a
    download. With `may_refuse`, a rejected job is a 422. A function that builds its own responses
    lists them in `answers`. The schema knows it by its own name, unless it is given another.
    """

    def declare(function: Function) -> None:
        hints = dict(function.__annotations__)
        answer_type, body_type = hints.pop("return"), hints.pop("body", None)
        own_status = 204 if answer_type is None else status
        queries = {key: kind for key, kind in hints.items() if issubclass(kind, msgspec.Struct)}
        if get_origin(answer_type) is Listing:
            queries["paging"] = Paging
            answer_type = Page[get_args(answer_type)]  # type: ignore[misc]
        fields = [field for kind in queries.values() for field in msgspec.structs.fields(kind)]
        known = {field.name for field in fields}

        @wraps(function)
        def handle(view: Any, request: Request, **arguments: Any) -> HttpResponseBase:
            refuse_others(request.GET, known)
            arguments |= {key: query_as(request.GET, kind) for key, kind in queries.items()}
            paging = arguments.pop("paging", None)
            if body_type:
                arguments["body"] = body_as(request, body_type, as_shown)
            if "request" in hints:
                arguments["request"] = request
            try:
                answer = function(actor=actor_of(request), **arguments)
            except JobRejected as refusal:
                if not may_refuse:
                    raise
                return Response(Refused(False, refusal.findings), 422)
            if paging:
                answer = paged(request, paging, answer)
            return answer if isinstance(answer, HttpResponseBase) else Response(answer, own_status)

        kinds = answers or {own_status: answer_type, **({422: Refused} if may_refuse else {})}
        sent = body_type or body
        is_json = not (sent is None or isinstance(sent, dict))
        VIEWS[route][method.lower()] = extend_schema(
            operation_id=name or function.__name__,
            request={"application/json": _schema_of(sent)} if is_json else sent,
            responses=dict(map(_response, [("default", Errors), *kinds.items()])),
            parameters=[
                OpenApiParameter(field.name, _schema_of(field.type), required=field.required)
                for field in fields
            ],
        )(handle)
        if max_body_bytes:
            VIEWS[route]["max_body_bytes"] = max_body_bytes

    return declare


def _response(answer: tuple[Any, Any]) -> tuple[Any, Any]:
    status, kind = answer
    return (
        ((status, "*/*"), _DOWNLOAD)
        if kind is HttpResponse
        else (status, kind and _schema_of(kind))
    )


def _own_schema(kind: type) -> Json:
    if kind is not Requirements:
        raise NotImplementedError(kind)
    return _REQUIREMENTS


def fill_in_types(result: Json, **_: Any) -> Json:
    schemas, components = msgspec.json.schema_components(
        _types,
        schema_hook=_own_schema,
        ref_template="#/components/schemas/{name}",
    )

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(each) for each in node]
        if not isinstance(node, dict):
            return node
        if _TYPE_MARK in node:
            return schemas[node[_TYPE_MARK]]
        is_required = {"required": True} if "content" in node and "description" not in node else {}
        return {key: filled(value) for key, value in node.items()} | is_required

    paths = filled(result["paths"])
    for described in (each for path in paths.values() for each in path.values()):
        described["security"] = [{"token": []}, {}]
    return result | {
        "paths": paths,
        "components": {
            "schemas": dict(
                sorted(msgspec.to_builtins(components, enc_hook=Requirements.as_json).items())
            ),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }

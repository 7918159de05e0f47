"""One declaration for each operation, which both reads its query and describes it in OpenAPI."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import msgspec
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import Errors
from sizing.base.values import Json
from sizing.core.kube.requirements import Requirements
from sparkgauge.web.queries import query_as, refuse_others
from sparkgauge.web.requester import actor_of

DOWNLOAD = {"description": "A file, of its format's own media type."}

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
    name: str,
    answers: Mapping[int, Any],
    *,
    body: Any = None,
    query: tuple[type[msgspec.Struct], ...] = (),
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The method gets the request, the actor, a value of each `query` type, and the path's parts.

    What it returns is sent with the first status of `answers`, unless it is a response itself.
    """
    known = {field for kind in query for field in kind.__struct_fields__}
    responses: dict[Any, Any] = {"default": _schema_of(Errors)}
    for status, kind in answers.items():
        responses |= (
            {(status, "*/*"): DOWNLOAD} if kind is DOWNLOAD else {status: kind and _schema_of(kind)}
        )
    describe = extend_schema(
        operation_id=name,
        request=body
        if body is None or isinstance(body, dict)
        else {"application/json": _schema_of(body)},
        responses=responses,
        parameters=[
            OpenApiParameter(field.name, _schema_of(field.type), required=field.required)
            for kind in query
            for field in msgspec.structs.fields(kind)
        ],
    )

    def decorate(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def handle(view: Any, request: Request, **path: Any) -> HttpResponseBase:
            refuse_others(request.GET, known)
            parsed = [query_as(request.GET, kind) for kind in query]
            answer = method(view, request, actor_of(request), *parsed, **path)
            return (
                answer
                if isinstance(answer, HttpResponseBase)
                else Response(answer, next(iter(answers)))
            )

        return describe(handle)

    return decorate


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

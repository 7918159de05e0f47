"""Reading requests and writing responses."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import msgspec
from django.db.models import QuerySet
from msgspec import Meta
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from sizing.base.values import MAX_DEPTH, InvalidInput, Value, check_storable, convert
from sizing.core.result import encode_json
from sizing.services.work.uploaded_files import Sent
from sparkgauge.web.errors import HttpError
from sparkgauge.web.uploads import sent_files

T = TypeVar("T")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return b"" if data is None else encode_json(data)


class AlwaysJson(BaseContentNegotiation):
    """Downloads have their own types, and all else is JSON whatever the client accepts."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), "application/json"


def json_body(request: Request) -> Any:
    """Whatever its Content-Type, since `curl -d` calls everything a form."""
    try:
        return msgspec.json.decode(request.body.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise InvalidInput(None, f"Nested more than {MAX_DEPTH} levels deep.", "too-deep") from None
    except ValueError as error:
        raise InvalidInput(None, f"The body is not JSON: {error}.", "malformed") from None


def body_as(request: Request, kind: type[T], as_shown: type[Value] = Value) -> T:
    """Fields that only `as_shown` has are read-only, so that a GET's answer can be sent back."""
    data = json_body(request)
    if isinstance(data, dict):
        read_only = set(as_shown.__struct_fields__) - set(getattr(kind, "__struct_fields__", ()))
        data = {name: value for name, value in data.items() if name not in read_only}
    check_storable(data)
    return convert(data, kind)


def parts_of(request: Request, *others: str) -> dict[str, list[Sent]]:
    """The `file` parts, and those of `others`. A body that is not multipart is one file."""
    raw = request._request
    if raw.content_type != "multipart/form-data":
        has_body = raw.META.get("CONTENT_LENGTH", "0") not in ("", "0")
        parts: dict[str, list[Any]] = {"file": [("file", raw)] if has_body else []}
    else:
        parts = {name: sent_files(raw.FILES.getlist(name)) for name in raw.FILES}
        for name, texts in raw.POST.lists():  # curl -F 'file=<job.yaml' sends no file name
            parts.setdefault(name, []).extend((name, io.BytesIO(text.encode())) for text in texts)
    for name, sent in parts.items():
        if name not in ("file", *others):
            raise InvalidInput(name, "Unknown part.", "unknown-field")
        if name != "file" and len(sent) > 1:
            raise InvalidInput(name, "Send only one.")
    if not parts.get("file"):
        raise InvalidInput("file", "Send a file, as the body or as a part named file.", "required")
    return parts


class Paging(Value):
    page: Annotated[int, Meta(ge=1, le=10**6)] = 1
    page_size: Annotated[int, Meta(ge=1, le=500)] = 50


class Page(Value, Generic[T]):
    count: int
    next: str | None
    previous: str | None
    results: list[T]


class Listing(NamedTuple, Generic[T]):
    """What an operation returns to answer with a page: all its rows, and how to show one."""

    rows: QuerySet[Any] | Sequence[Any]
    show: Callable[[Any], T] = lambda row: row


def paged(request: Request, paging: Paging, listing: Listing[T]) -> Page[T]:
    rows, show = listing
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    start = (paging.page - 1) * paging.page_size
    if start and start >= count:
        raise HttpError(404, "not-found", "That is past the last page.", "page")

    def link(page: int) -> str:
        return str(replace_query_param(request.build_absolute_uri(), "page", page))

    return Page(
        count=count,
        next=link(paging.page + 1) if start + paging.page_size < count else None,
        previous=link(paging.page - 1) if start else None,
        results=[show(row) for row in rows[start : start + paging.page_size]],
    )

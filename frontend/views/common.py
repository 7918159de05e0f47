"""What the pages' views share. site.js posts every form, and shows a refusal beside it."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from sizing.base.values import check_storable, invalid_input
from sizing.models import Actor, Cluster
from sizing.services.access.actors import writable_teams

T = TypeVar("T")


def done(request: HttpRequest, to: str, message: str = "", **arguments: Any) -> HttpResponse:
    if message:
        messages.success(request, message)
    address = resolve_url(to, **arguments)
    return (
        JsonResponse({"location": address})
        if "X-Requested-With" in request.headers
        else redirect(address)
    )


def back(request: HttpRequest, fallback: str) -> str:
    address = request.headers.get("Referer", "")
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else fallback


def fields_as(data: dict[str, Any], kind: type[T]) -> T:
    """A form's texts as typed values."""
    check_storable(data)
    try:
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError as error:
        raise invalid_input(error) from None


def posted(request: HttpRequest, *names: str) -> dict[str, Any]:
    """An empty field is null."""
    return {name: request.POST.get(name, "").strip() or None for name in names}


def words(text: str | None) -> list[str]:
    return [each.strip() for each in (text or "").split(",") if each.strip()]


def choices(actor: Actor) -> dict[str, Iterable[object]]:
    """For the selects of team and cluster."""
    return {"teams": writable_teams(actor), "clusters": list(Cluster.visible_to(actor))}

"""Declares a function as a page, or as what a form does, at its address.

It is given the parts of the address, and whichever of these it names: the `actor`, the `request`,
the `post`, and a value of any struct type, which is read from the query.
"""

from collections.abc import Callable
from typing import Any

import msgspec
from django.http import HttpRequest
from django.shortcuts import render, resolve_url
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST, require_safe

from frontend.views.common import done
from sparkgauge.web.queries import query_as
from sparkgauge.web.requester import actor_of

Context = dict[str, Any]
Function = Callable[..., Any]

ROUTES: list[URLPattern] = []


class Done:
    """Where a form leads, as `redirect` takes it, and what the page there says."""

    def __init__(self, to: str, message: str = "", **arguments: Any) -> None:
        self.address, self.message = resolve_url(to, **arguments), message


def shows(route: str, name: str, template: str = "") -> Callable[[Function], None]:
    """The function returns the template's context or, with no template, a download."""

    def declare(function: Function) -> None:
        @require_safe
        def view(request: HttpRequest, **parts: Any) -> Any:
            answer = _call(function, request, parts)
            return render(request, template, answer) if template else answer

        ROUTES.append(path(route, view, name=name))

    return declare


def action(route: str, name: str, **limits: int) -> Callable[[Function], None]:
    """The function returns `Done`, or a response. `limits` are those that the guards look for."""

    def declare(function: Function) -> None:
        @require_POST
        def view(request: HttpRequest, **parts: Any) -> Any:
            answer = _call(function, request, parts)
            is_done = isinstance(answer, Done)
            return done(request, answer.address, answer.message) if is_done else answer

        vars(view).update(limits)
        ROUTES.append(path(route, view, name=name))

    return declare


def _call(function: Function, request: HttpRequest, arguments: dict[str, Any]) -> Any:
    offered = {"request": request, "actor": actor_of(request), "post": request.POST}
    for name, kind in function.__annotations__.items():
        if name in offered:
            arguments[name] = offered[name]
        elif isinstance(kind, type) and issubclass(kind, msgspec.Struct):
            arguments[name] = query_as(request.GET, kind)
    return function(**arguments)

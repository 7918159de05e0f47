"""Gathers a module's operations into the REST framework's views, one for each route."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from django.urls import URLPattern, path
from rest_framework.views import APIView

from api.schema import Function, operation


class Routes:
    """`@routes.get("teams/")` declares a function as that operation, with `operation`'s options."""

    def __init__(self) -> None:
        self._views: dict[str, dict[str, object]] = defaultdict(dict)
        self.get = partial(self._add, "get")
        self.post = partial(self._add, "post")
        self.put = partial(self._add, "put")
        self.patch = partial(self._add, "patch")
        self.delete = partial(self._add, "delete")

    def _add(
        self, method: str, route: str, status: int = 200, *, max_body_bytes: int = 0, **options: Any
    ) -> Callable[[Function], None]:
        def declare(function: Function) -> None:
            self._views[route][method] = operation(function, status, **options)
            if max_body_bytes:
                self._views[route]["max_body_bytes"] = max_body_bytes

        return declare

    def patterns(self) -> list[URLPattern]:
        views: Any = {route: type("Route", (APIView,), own) for route, own in self._views.items()}
        return [path(route, view.as_view()) for route, view in views.items()]

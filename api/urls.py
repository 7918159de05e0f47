"""The API's routes."""

from typing import Any

from django.urls import path
from rest_framework.views import APIView

from api.schema import VIEWS
from api.views import (  # noqa: F401 (they declare their own routes)
    access,
    clusters,
    documentation,
    log_sources,
    plans,
    pools,
    profiles,
    runs,
    savings,
    sizing,
    unmatched_runs,
)


def _view(attributes: dict[str, object]) -> Any:
    kind: type[APIView] = type("Route", (APIView,), attributes)
    return kind.as_view()


urlpatterns = [
    *(path(route, _view(attributes)) for route, attributes in VIEWS.items()),
    path("schema/", documentation.Schema.as_view(), name="schema"),
    path("docs/", documentation.Viewer.as_view(url_name="schema"), name="api-docs"),
]

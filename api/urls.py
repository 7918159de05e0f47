"""The API's routes."""

from django.urls import path

from api.views import (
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

urlpatterns = [
    *access.routes.patterns(),
    *clusters.routes.patterns(),
    *plans.routes.patterns(),
    *profiles.routes.patterns(),
    *runs.routes.patterns(),
    *sizing.routes.patterns(),
    *log_sources.routes.patterns(),
    *pools.routes.patterns(),
    *savings.routes.patterns(),
    *unmatched_runs.routes.patterns(),
    path("schema/", documentation.Schema.as_view(), name="schema"),
    path("docs/", documentation.Viewer.as_view(url_name="schema"), name="api-docs"),
]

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

_ROUTES = {
    "profiles/<int:id>/go-back/": savings.WayBack,
    "unmatched-runs/": unmatched_runs.Groups,
    "unmatched-runs/<int:id>/runs/": unmatched_runs.GroupRuns,
    "unmatched-runs/<int:id>/attach/": unmatched_runs.Attach,
    "unmatched-runs/<int:id>/profile/": unmatched_runs.MakeProfile,
    "run-choices/": unmatched_runs.Choices,
    "run-choices/<int:id>/": unmatched_runs.OneChoice,
    "log-sources/": log_sources.LogSources,
    "log-sources/<str:name>/": log_sources.OneLogSource,
    "log-sources/<str:name>/refresh/": log_sources.Refresh,
    "log-sources/<str:name>/unread/": log_sources.UnreadLogs,
    "clusters/<str:name>/pools/": pools.Pools,
    "savings/": savings.Savings,
    "savings/jobs/": savings.Jobs,
    "savings/diff/": savings.Diff,
    "savings/patch/": savings.Patch,
    "savings/rollouts/": savings.Rollouts,
    "savings/rollouts/<int:id>/undo/": savings.Undo,
}

urlpatterns = [
    *(path(route, view.as_view()) for route, view in _ROUTES.items()),
    *access.routes.patterns(),
    *clusters.routes.patterns(),
    *plans.routes.patterns(),
    *profiles.routes.patterns(),
    *runs.routes.patterns(),
    *sizing.routes.patterns(),
    path("schema/", documentation.Schema.as_view(), name="schema"),
    path("docs/", documentation.Viewer.as_view(url_name="schema"), name="api-docs"),
]

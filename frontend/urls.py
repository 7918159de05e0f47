"""The dashboard's routes: those that its views declare, and the plain Django views."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.routes import ROUTES
from frontend.views import (  # noqa: F401 (they declare their own routes)
    clusters,
    guide,
    job,
    jobs,
    log_sources,
    login,
    namespaces,
    pools,
    queues,
    savings,
    team,
    unmatched_runs,
    uploads,
    workbench,
)
from frontend.views.plans import edits, pages  # noqa: F401

urlpatterns = [
    *ROUTES,
    path("", workbench.page, name="workbench"),
    path("workbench/view/", workbench.view, name="workbench-view"),
    path("workbench/text/", workbench.text, name="workbench-text"),
    path("workbench/download/", workbench.download, name="workbench-download"),
    path("workbench/save/", workbench.save, name="workbench-save"),
    path("savings/", savings.page, name="savings"),
    path("savings/diff/", savings.review, name="savings-review"),
    path("savings/patch/", savings.patch, name="savings-patch"),
    path("savings/apply/", savings.apply, name="savings-apply"),
    path("savings/steps/<int:id>/", savings.step, name="savings-step"),
    path("savings/steps/<int:id>/undo/", savings.undo, name="savings-undo"),
    path("jobs/<int:id>/go-back/", savings.go_back, name="job-go-back"),
    path("log-sources/", log_sources.listing, name="log_sources"),
    path("log-sources/add/", log_sources.add, name="log-source-add"),
    path("log-sources/<str:name>/unread/", log_sources.unread, name="log-source-unread"),
    path("log-sources/<str:name>/update/", log_sources.update, name="log-source-update"),
    path("log-sources/<str:name>/refresh/", log_sources.refresh, name="log-source-refresh"),
    path("log-sources/<str:name>/remove/", log_sources.remove, name="log-source-remove"),
    path("unmatched-runs/", unmatched_runs.listing, name="unmatched_runs"),
    path("unmatched-runs/<int:id>/attach/", unmatched_runs.attach, name="unmatched-runs-attach"),
    path(
        "unmatched-runs/<int:id>/job/", unmatched_runs.make_profile, name="unmatched-runs-profile"
    ),
    path("run-choices/<int:id>/undo/", unmatched_runs.undo, name="run-choice-undo"),
    path("clusters/<str:name>/queues/", queues.listing, name="queues"),
    path("clusters/<str:name>/pools/", pools.listing, name="cluster-pools"),
    path("clusters/<str:name>/describe/", pools.describe, name="cluster-describe"),
    path("clusters/<str:name>/remove/", clusters.disconnect, name="cluster-remove"),
    path("login/", login.Login.as_view(), name="login"),
    path("login/oidc/", login.oidc_start, name="oidc-start"),
    path("login/oidc/callback/", login.oidc_callback, name="oidc-callback"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", login.ChangePassword.as_view(), name="password"),
]

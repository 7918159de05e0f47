"""The list of namespaces, and each one's page."""

from collections import Counter
from typing import Literal, NamedTuple

from django.db.models import Case, Count, When
from django.http import HttpRequest
from django.utils import timezone

from frontend.charts.over_time import history_chart
from frontend.routes import Context, shows
from frontend.views.common import page_of
from sizing.base.values import Value
from sizing.models import Actor, Cluster, Profile
from sizing.services.clusters import cluster_store, namespaces, snapshots
from sizing.services.profiles.catalogue import NOT_FITTING


class Period(Value):
    days: Literal[1, 7, 30, 365] = 7


class _Row(NamedTuple):
    state: namespaces.NamespaceState
    fullest: namespaces.QuotaUse | None
    jobs: int
    failing: int


def _rows(actor: Actor, cluster: Cluster) -> list[_Row]:
    states = {each.name: each for each in namespaces.states(actor, cluster)}
    aimed = Profile.visible_to(actor).filter(cluster=cluster).order_by().values_list("namespace")
    jobs, failing = Counter[str](), Counter[str]()
    for namespace, total, unfit in aimed.annotate(
        Count("pk"), unfit=Count("pk", filter=NOT_FITTING)
    ):
        name = namespaces.listed_under(namespace, states)
        jobs[name] += total
        failing[name] += unfit
    return [
        _Row(state, max(state.quotas, key=_fullness, default=None), jobs[name], failing[name])
        for name, state in states.items()
    ]


def _fullness(use: namespaces.QuotaUse) -> tuple[int, bool]:
    """Of idle keys, one that allows something says more."""
    return use.used_percent, use.hard != "0"


@shows("namespaces/", "namespaces", "clusters/namespaces.html")
def listing(request: HttpRequest, actor: Actor) -> Context:
    search = request.GET.get("q", "").strip().lower()
    rows = [
        row
        for cluster in Cluster.visible_to(actor)
        for row in _rows(actor, cluster)
        if search in f"{cluster.name}/{row.state.name}".lower()
    ]
    rows.sort(key=lambda row: (-row.failing, not row.jobs, not row.fullest))
    page = page_of(request, rows)
    return {"page": page, "search": search}


@shows("namespaces/<str:name>/<path:namespace>/", "namespace", "clusters/namespace.html")
def details(
    request: HttpRequest, actor: Actor, name: str, namespace: str, period: Period
) -> Context:
    days = period.days
    cluster = cluster_store.find(actor, name)
    state = namespaces.state_of(actor, cluster, namespace)
    history = namespaces.history_of(cluster, state, days)
    aimed = namespaces.profiles_aimed_at(actor, cluster, state)
    ranked = aimed.order_by(Case(When(NOT_FITTING, then=0), default=1), "key")
    return {
        "cluster": cluster,
        "state": state,
        "caveat": snapshots.target_for(actor, cluster).caveat,
        "days": days,
        "periods": {1: "Day", 7: "Week", 30: "Month", 365: "Year"},
        "uses": [
            (
                use,
                series,
                history_chart(series, days, timezone.now()) if len(series.points) > 1 else None,
            )
            for use, series in zip(state.quotas, history, strict=True)
        ],
        "page": page_of(request, ranked),
        "failing": aimed.filter(NOT_FITTING).count(),
        "is_waiting": aimed.filter(judged_at=None).exists(),
    }

"""Clusters, their snapshots, namespaces and queues."""

from datetime import datetime
from functools import partial
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict
from rest_framework.request import Request

from api.http import Listing, parts_of
from api.representations import ClusterView, cluster_view
from api.schema import files, operation
from sizing.base.values import Value
from sizing.core.snapshot.queues.listing import QueueState
from sizing.formats.snapshot_file import MAX_JSON_BYTES, read_snapshots
from sizing.models import Actor, Cluster
from sizing.services.clusters import cluster_store, namespaces, queues
from sizing.services.clusters.cluster_store import ClusterChanges, NewCluster
from sizing.services.clusters.dependents import Dependents, dependents_of
from sizing.services.clusters.namespaces import NamespaceState
from sizing.services.discovery import switch


@operation("GET", "clusters/")
def clusters_list(actor: Actor) -> Listing[ClusterView]:
    """The clusters in which you have a namespace."""
    return Listing(Cluster.visible_to(actor).select_related("team"), partial(cluster_view, actor))


@operation("POST", "clusters/", 201)
def clusters_connect(actor: Actor, body: NewCluster) -> ClusterView:
    """Connect a context of the server's kubeconfig or, with none, add a cluster for uploads."""
    return cluster_view(actor, cluster_store.connect(actor, body))


class ContextNames(Value):
    contexts: list[str]


@operation("GET", "contexts/")
def contexts_list(actor: Actor) -> ContextNames:
    """The contexts that a cluster can be connected by."""
    return ContextNames(cluster_store.contexts(actor))


@operation("GET", "clusters/<str:name>/")
def clusters_get(actor: Actor, name: str) -> ClusterView:
    """A cluster's state, and the age of its snapshot."""
    return cluster_view(actor, cluster_store.find(actor, name))


@operation("PATCH", "clusters/<str:name>/")
def clusters_patch(actor: Actor, name: str, body: ClusterChanges) -> ClusterView:
    """Change how a cluster is read, or replace its prices."""
    return cluster_view(actor, cluster_store.update(actor, name, body))


@operation("DELETE", "clusters/<str:name>/")
def clusters_disconnect(actor: Actor, name: str) -> None:
    """Forget a cluster and its snapshots. Its profiles stay."""
    cluster_store.disconnect(actor, name)


@operation("GET", "clusters/<str:name>/dependents/")
def clusters_dependents(actor: Actor, name: str) -> Dependents:
    """The plans and profiles that would lose their verdicts with the cluster."""
    return dependents_of(actor, cluster_store.find(actor, name))


@operation("POST", "clusters/<str:name>/refresh/", 202)
def clusters_refresh(actor: Actor, name: str) -> ClusterView:
    """Have a worker read the cluster. Its state is `refreshing` until that has ended."""
    return cluster_view(actor, cluster_store.request_refresh(actor, name))


@operation("POST", "clusters/<str:name>/rediscover/", 202)
def clusters_rediscover(actor: Actor, name: str) -> ClusterView:
    """Have discovery make profiles again of the jobs whose profiles your teams have deleted."""
    switch.bring_back(actor, cluster := cluster_store.find(actor, name))
    return cluster_view(actor, cluster)


class SnapshotView(Value):
    id: int
    taken_at: datetime


class UploadQuery(Value):
    """`missing` is for what the snapshot in use has and the upload lacks. `refuse` names it."""

    missing: cluster_store.Missing = "drop"


@operation("GET", "clusters/<str:name>/snapshots/")
def snapshots_list(actor: Actor, name: str) -> Listing[SnapshotView]:
    """The snapshots that are kept, newest first."""
    return Listing(cluster_store.find(actor, name).snapshots.values("id", "taken_at"))


@operation(
    "POST", "clusters/<str:name>/snapshots/", 201, body=files(), max_body_bytes=MAX_JSON_BYTES
)
def snapshots_upload(request: Request, actor: Actor, query: UploadQuery, name: str) -> ClusterView:
    """Upload files from `kubectl get` or `sparkgauge snapshot`, or hand-written quotas."""
    cluster = cluster_store.uploadable(actor, name)
    sent = [(path, content.read()) for path, content in parts_of(request)["file"]]
    cluster_store.upload_snapshot(actor, cluster, read_snapshots(sent, "file"), query.missing)
    return cluster_view(actor, cluster)


@operation("GET", "clusters/<str:name>/namespaces/")
def namespaces_list(actor: Actor, name: str) -> Listing[NamespaceState]:
    """Your namespaces in the newest snapshot, with their quotas and LimitRanges."""
    return Listing(namespaces.states(actor, cluster_store.find(actor, name)))


@operation("GET", "clusters/<str:name>/queues/")
def queues_list(actor: Actor, name: str) -> Listing[QueueState]:
    """The batch queues that your namespaces reach, each after its parent, with their use."""
    return Listing(queues.states(actor, cluster_store.find(actor, name)))


class HistoryQuery(Value):
    days: Annotated[int, Meta(ge=1, le=400)] = 7


class NamespaceView(NamespaceState):
    history: list[namespaces.Series]


@operation("GET", "clusters/<str:name>/namespaces/<str:namespace>/")
def namespaces_get(actor: Actor, query: HistoryQuery, name: str, namespace: str) -> NamespaceView:
    """One namespace, with the history of its quotas' use."""
    cluster = cluster_store.find(actor, name)
    state = namespaces.state_of(actor, cluster, namespace)
    return NamespaceView(**asdict(state), history=namespaces.history_of(cluster, state, query.days))

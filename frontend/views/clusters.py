from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from frontend.views.common import choices, done, fields_as, posted, prices_in, words
from sizing.core.fit.snapshot import Snapshot
from sizing.core.values import InvalidInput, Json
from sizing.formats.snapshot_file import MAX_JSON_BYTES, read_snapshot
from sizing.models import Cluster
from sizing.services import catalogue, clusters, snapshots
from sizing.services.access import actor_of


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    actor, rows = actor_of(request), []
    for cluster in Cluster.visible_to(actor).select_related("team"):
        rows.append(
            {
                "cluster": cluster,
                "snapshot": snapshots.target_for(actor, cluster).snapshot,
                "trouble": snapshots.trouble_of(cluster, snapshots.granted_to(actor, cluster)),
                "is_stale": snapshots.is_stale(cluster),
                "may_manage": clusters.may_manage(actor, cluster),
            }
        )
    context = {
        "rows": rows,
        "contexts": clusters.contexts(actor) if actor.runs_installation else [],
    }
    return render(request, "clusters/list.html", context | choices(actor))


def _sent_snapshot(request: HttpRequest) -> Snapshot:
    if upload := request.FILES.get("file"):
        return read_snapshot(upload.read(), "file")
    if not request.POST.get("text", "").strip():
        raise InvalidInput("file", "Choose a file, or paste its text.")
    return read_snapshot(request.POST["text"].encode(), "text")


@require_POST
@transaction.atomic
def connect(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    stated = posted(request, "name", "context", "team") | {
        "namespaces": words(request.POST.get("namespaces"))
    }
    cluster = clusters.connect(actor, fields_as(stated, clusters.NewCluster))
    if not cluster.context:
        clusters.upload_snapshot(actor, cluster, _sent_snapshot(request))
    if "adopts" in request.POST:
        unaimed = cluster.team.profiles.filter(cluster=None)
        catalogue.aim(
            actor,
            unaimed.filter(namespace__in=[*cluster.namespaces, ""])
            if cluster.namespaces
            else unaimed,
            cluster.name,
        )
    return done(request, "clusters", f"Added {cluster}.")


@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    clusters.upload_snapshot(actor, clusters.uploadable(actor, name), _sent_snapshot(request))
    return done(request, "clusters", f"{name} has a new snapshot.")


connect.max_body_bytes = upload.max_body_bytes = MAX_JSON_BYTES  # type: ignore[attr-defined]


@require_POST
def update(request: HttpRequest, name: str) -> HttpResponse:
    stated: Json = {"prices": prices_in(request)}
    if "refresh_minutes" in request.POST:
        stated |= posted(request, "refresh_minutes") | {
            "namespaces": words(request.POST.get("namespaces"))
        }
    clusters.update(actor_of(request), name, fields_as(stated, clusters.ClusterChanges))
    return done(request, "clusters", f"Saved {name}.")


@require_POST
def refresh(request: HttpRequest, name: str) -> HttpResponse:
    clusters.request_refresh(actor_of(request), name)
    return done(request, "clusters")


@require_POST
def disconnect(request: HttpRequest, name: str) -> HttpResponse:
    clusters.disconnect(actor_of(request), name)
    return done(request, "clusters", f"Removed {name}.")

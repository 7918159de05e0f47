"""The page of clusters: adding one, its snapshots and prices, and removing it."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from msgspec import to_builtins

from frontend.views.common import choices, done, fields_as, posted, words
from sizing.base.values import InvalidInput, Json, Value
from sizing.core.cost import Prices
from sizing.core.snapshot import Snapshot
from sizing.formats.snapshot_file import MAX_JSON_BYTES, read_snapshots
from sizing.models import Actor, Cluster
from sizing.models.clusters import ALL_NAMESPACES
from sizing.services.clusters import cluster_store, snapshots
from sizing.services.clusters.dependents import dependents_of
from sizing.services.profiles import catalogue
from sparkgauge.web.requester import actor_of
from sparkgauge.web.uploads import sent_files

_RATES = ("cpu_hour", "gib_hour", "gpu_hour")


class _UploadChoice(Value, frozen=True):
    missing: cluster_store.Missing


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
                "why_not_manage": cluster_store.why_not_manage(actor, cluster),
            }
        )
    context = {
        "rows": rows,
        "contexts": cluster_store.contexts(actor) if actor.runs_installation else [],
    }
    return render(request, "clusters/list.html", context | choices(actor))


def _sent_snapshot(request: HttpRequest) -> Snapshot:
    sent = [(path, content.read()) for path, content in sent_files(request.FILES.getlist("file"))]
    field = "file" if sent else "text"
    if (text := request.POST.get("text", "")).strip():
        sent.append(("The pasted text", text.encode()))
    if not sent:
        raise InvalidInput("file", "Choose a file, or paste its text.")
    return read_snapshots(sent, field)


def _chosen_grant(request: HttpRequest) -> list[str]:
    """Nothing is granted by default, as a team would see other teams' namespaces unnoticed."""
    named = words(request.POST.get("granted"))
    match request.POST.get("grant"):
        case "named" if named:
            return named
        case "named":
            raise InvalidInput("granted", "Name at least one.", "required")
        case "all" | "none" if named:
            raise InvalidInput("grant", "Choose the named namespaces, or clear their names.")
        case "all":
            return [ALL_NAMESPACES]
        case "none":
            return []
    raise InvalidInput("grant", "Choose which namespaces the team may see.", "required")


@require_POST
@transaction.atomic
def connect(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    actor.require_editor()
    stated = posted(request, "name", "context", "team")
    stated["namespaces"] = words(request.POST.get("namespaces"))
    # Without login there is nobody to keep a namespace from.
    if has_login := settings.ENVIRONMENT.login:
        stated["granted"] = _chosen_grant(request)
    fields = fields_as(stated, cluster_store.NewCluster)
    cluster = cluster_store.connect(actor, fields)
    if not cluster.context:
        cluster_store.upload_snapshot(actor, cluster, _sent_snapshot(request))
    if "adopts" in request.POST and fields.granted:
        _adopt_jobs(actor, cluster, fields.granted)
    grant = f" The team {cluster.team} sees {cluster_store.in_words(fields.granted)} in it."
    return done(request, "clusters", f"Added {cluster}.{grant if has_login else ''}")


def _adopt_jobs(actor: Actor, cluster: Cluster, granted: tuple[str, ...]) -> None:
    """Aims those of the team's jobs at it that have no cluster, and that it can judge."""
    unaimed = cluster.team.profiles.filter(cluster=None)
    for reach in (cluster.namespaces, granted):
        if reach and ALL_NAMESPACES not in reach:
            unaimed = unaimed.filter(namespace__in=[*reach, ""])
    catalogue.set_cluster(actor, unaimed, cluster.name)


@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    cluster = cluster_store.uploadable(actor, name)
    choice = fields_as({"missing": request.POST.get("missing") or "refuse"}, _UploadChoice)
    outcome = cluster_store.upload_snapshot(actor, cluster, _sent_snapshot(request), choice.missing)
    return done(request, "clusters", f"{name} has a new snapshot. {outcome}".strip())


connect.max_body_bytes = upload.max_body_bytes = MAX_JSON_BYTES  # type: ignore[attr-defined]


def _edited(request: HttpRequest, *names: str) -> dict[str, str]:
    """The fields that differ from what the form showed, so that a stale tab undoes nothing."""
    sent = {name: request.POST[name].strip() for name in names if name in request.POST}
    return {k: text for k, text in sent.items() if text != request.POST.get(f"shown_{k}", "")}


def _edited_prices(request: HttpRequest, before: Prices | None) -> Json | None:
    """An emptied field gets its default, and with no rate left there are no prices."""
    edits = _edited(request, *_RATES, "currency")
    stated = {k: v for k, v in (to_builtins(before or Prices()) | edits).items() if v != ""}
    prices = fields_as(stated, Prices)
    if any(getattr(prices, rate) for rate in _RATES):
        return stated
    if edits.get("currency"):
        raise InvalidInput("currency", "Give at least one price in it.")
    return None


@require_POST
@transaction.atomic
def update(request: HttpRequest, name: str) -> HttpResponse:
    actor = actor_of(request)
    stated: Json = {
        "prices": _edited_prices(request, cluster_store.find_to_manage(actor, name).prices)
    }
    stated |= _edited(request, "refresh_minutes", "namespaces")
    if "namespaces" in stated:
        stated["namespaces"] = words(stated["namespaces"])
    cluster_store.update(actor, name, fields_as(stated, cluster_store.ClusterChanges))
    return done(request, "clusters", f"Saved {name}.")


@require_POST
def refresh(request: HttpRequest, name: str) -> HttpResponse:
    cluster_store.request_refresh(actor_of(request), name)
    return done(request, "clusters")


@require_http_methods(["GET", "HEAD", "POST"])
def disconnect(request: HttpRequest, name: str) -> HttpResponse:
    """A page that names what depends on the cluster, and its button."""
    actor = actor_of(request)
    cluster = cluster_store.find(actor, name)
    dependents = dependents_of(actor, cluster)
    if request.method != "POST":
        context = {
            "cluster": cluster,
            "dependents": dependents,
            "why_not_manage": cluster_store.why_not_manage(actor, cluster),
        }
        return render(request, "clusters/remove.html", context)
    cluster_store.disconnect(actor, name)
    counts = {"plan": dependents.plan_count, "job": dependents.profile_count}
    left = " and ".join(f"{n:,} {noun}{pluralize(n)}" for noun, n in counts.items() if n)
    note = f" That leaves {left} with no cluster." if left else ""
    return done(request, "clusters", f"Removed {name}.{note}")

"""Connecting clusters, and asking for their snapshots. Nothing here contacts one."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from msgspec import UNSET, Meta, UnsetType

from sizing.cluster.client import contexts_in
from sizing.core.cost import Prices
from sizing.core.fit.snapshot import Snapshot
from sizing.core.names import is_namespace
from sizing.core.values import InvalidInput, Value, quoted, text_like
from sizing.models import Actor, Cluster, Grant, Role
from sizing.models.clusters import ALL_NAMESPACES
from sizing.services import digests, snapshots
from sizing.services.access import one, record, team_to_write
from sizing.services.errors import conflict
from sizing.services.leases import nudge

_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)


class ClusterChanges(Value, frozen=True, kw_only=True):
    """`namespaces` narrows what is read; empty, it is all that the credentials reach."""

    # A context of the server's own kubeconfig. With none, snapshots are uploaded.
    context: str | UnsetType | None = UNSET
    namespaces: Annotated[list[str], Meta(max_length=500)] | UnsetType = UNSET
    refresh_minutes: Annotated[int, Meta(ge=1, le=1440)] | UnsetType = UNSET
    prices: Prices | UnsetType | None = UNSET


class NewCluster(ClusterChanges, frozen=True, kw_only=True):
    """The team that connects it is granted all of its namespaces."""

    name: Annotated[
        str,
        text_like(
            r"^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$(?!\n)",
            "up to 63 letters, digits, dots, - and _, with a letter or digit first",
        ),
    ]
    team: str | None = None


def contexts(actor: Actor) -> list[str]:
    actor.require_installation()
    return contexts_in(settings.ENVIRONMENT.kubeconfig)


def find(actor: Actor, name: str) -> Cluster:
    return one(Cluster.visible_to(actor).select_related("team"), name=name)


def may_manage(actor: Actor, cluster: Cluster) -> bool:
    return actor.runs_installation or (
        not cluster.context and actor.has(Role.EDITOR, cluster.team_id)
    )


def _require_manager(actor: Actor, cluster: Cluster) -> None:
    """A live cluster is read with the server's credentials, so it is no single team's to change."""
    if cluster.context:
        actor.require_installation()
    actor.require(Role.EDITOR, cluster.team_id)


@transaction.atomic
def connect(actor: Actor, fields: NewCluster) -> Cluster:
    cluster = Cluster(team=team_to_write(actor, fields.team), name=fields.name)
    _assign(actor, cluster, fields)
    try:
        cluster.save()
    except IntegrityError:
        raise conflict("name", f"There is a cluster {fields.name} already.") from None
    Grant.objects.create(team=cluster.team, cluster=cluster, namespace=ALL_NAMESPACES)
    record(actor, cluster.team_id, "cluster.connect", cluster)
    _request(cluster)
    return cluster


@transaction.atomic
def update(actor: Actor, name: str, fields: ClusterChanges) -> Cluster:
    cluster = find(actor, name)
    _require_manager(actor, cluster)
    reach = cluster.context, cluster.namespaces
    _assign(actor, cluster, fields)
    cluster.save(update_fields=["context", "namespaces", "refresh_minutes", "prices_json"])
    changed = [each for each in fields.__struct_fields__ if getattr(fields, each) is not UNSET]
    record(actor, cluster.team_id, "cluster.update", cluster, ", ".join(changed))
    if reach != (cluster.context, cluster.namespaces):
        _request(cluster)
    return cluster


def _assign(actor: Actor, cluster: Cluster, fields: ClusterChanges) -> None:
    if fields.context is not UNSET and (fields.context or "") != cluster.context:
        if fields.context and fields.context not in contexts(actor):
            raise InvalidInput(
                "context", f"The server's kubeconfig has no {quoted(fields.context)}."
            )
        cluster.context = fields.context or ""
    if fields.namespaces is not UNSET:
        for name in fields.namespaces:
            if not is_namespace(name):
                raise InvalidInput("namespaces", f"{quoted(name)} is not a namespace's name.")
        cluster.namespaces = list(dict.fromkeys(fields.namespaces))
    if fields.refresh_minutes is not UNSET:
        cluster.refresh_minutes = fields.refresh_minutes
    if fields.prices is not UNSET:
        cluster.prices_json = msgspec.to_builtins(fields.prices)


@transaction.atomic
def disconnect(actor: Actor, name: str) -> None:
    cluster = find(actor, name)
    _require_manager(actor, cluster)
    digests.invalidate(cluster.profiles.all(), verdict="")
    record(actor, cluster.team_id, "cluster.disconnect", cluster)
    cluster.delete()


@transaction.atomic
def request_refresh(actor: Actor, name: str) -> Cluster:
    cluster = find(actor, name)
    if not actor.runs_installation:
        teams = Grant.visible_to(actor).filter(cluster=cluster).values_list("team_id", flat=True)
        best = max([cluster.team_id, *teams], key=lambda team: actor.has(Role.EDITOR, team))
        actor.require(Role.EDITOR, best)
    if not cluster.context:
        raise conflict("context", "This cluster has no context to be read by. Upload a snapshot.")
    _request(cluster)
    return cluster


def _request(cluster: Cluster) -> None:
    """However often it is asked for, at most one refresh waits."""
    now = timezone.now()
    if cluster.context and Cluster.objects.filter(pk=cluster.pk, requested_at=None).update(
        requested_at=now
    ):
        cluster.requested_at = now
        nudge("refresh_cluster", cluster.pk)


def uploadable(actor: Actor, name: str) -> Cluster:
    cluster = find(actor, name)
    _require_manager(actor, cluster)
    if cluster.context:
        raise conflict(
            "context", "This cluster is read live, and its next refresh would replace that."
        )
    return cluster


@transaction.atomic
def upload_snapshot(actor: Actor, cluster: Cluster, snapshot: Snapshot) -> None:
    taken_at = timezone.now()
    with suppress(ValueError, TypeError, OverflowError):
        taken_at = max(min(datetime.fromisoformat(snapshot.taken_at or ""), taken_at), _EARLIEST)
    snapshots.store(Cluster.objects.select_for_update().get(pk=cluster.pk), snapshot, taken_at)
    cluster.refresh_from_db()
    digests.invalidate(cluster.profiles.all())
    record(actor, cluster.team_id, "cluster.upload", cluster)

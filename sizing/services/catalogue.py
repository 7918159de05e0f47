"""Many profiles at once: searched, filtered and sorted, as a spreadsheet or as an archive."""

import csv
import io
import zipfile
from typing import Annotated, Literal

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from msgspec import Meta
from msgspec.structs import replace

from sizing.core.findings import Refusal
from sizing.core.job import Schedule
from sizing.core.names import as_label
from sizing.core.values import InvalidInput, Value, text_like
from sizing.formats import exporting
from sizing.models import Actor, Profile, Revision, Role
from sizing.services import digests, snapshots
from sizing.services.access import record

MAX_ARCHIVED = 1000

_SORT_COLUMNS = {
    "key": "key",
    "executors": "executors",
    "cpu": "cpu_cores",
    "memory": "memory_gib",
    "verdict": "verdict",
    "findings": "problems",
    "reserved": "reserved_gib_hours",
    "unused": "unused_gib_hours",
    "updated": "updated_at",
}
_COLUMNS = (
    *("id", "key", "team__name", "cluster__name", "namespace", "operator", "language", "revision"),
    *("executors", "cpu_cores", "memory_gib", "verdict", "errors", "warnings", "schedule"),
    *("time_zone", "duration_minutes", "reserved_gib_hours", "unused_gib_hours", "tag_lines"),
)


class Selection(Value, frozen=True):
    """`q` searches keys and tags. `sort` takes a leading minus for descending order."""

    q: str | None = None
    id: Annotated[list[Annotated[int, Meta(ge=0, le=2**62)]], Meta(max_length=MAX_ARCHIVED)] = []
    key: str | None = None
    team: str | None = None
    cluster: str | None = None
    namespace: str | None = None
    tag: str | None = None
    verdict: Literal["fits", "partial", "refused", "unknown", "not-fitting"] | None = None
    findings: Literal["error", "warning", "none"] | None = None
    sort: Annotated[
        str,
        text_like(
            f"^-?({'|'.join(_SORT_COLUMNS)})$(?!\\n)",
            f"one of {', '.join(_SORT_COLUMNS)}, with - in front for descending order",
        ),
    ] = "key"


def select(actor: Actor, selection: Selection) -> QuerySet[Profile]:
    exact = {
        "key": selection.key,
        "team__name": selection.team,
        "cluster__name": selection.cluster,
        "namespace": selection.namespace,
        "pk__in": selection.id,
        "tag_lines__contains": selection.tag and f"\n{selection.tag}\n",
    }
    rows = Profile.visible_to(actor).filter(
        **{name: value for name, value in exact.items() if value}
    )
    for word in (selection.q or "").split()[:10]:
        rows = rows.filter(Q(key__icontains=word) | Q(tag_lines__icontains=word))
    if verdict := selection.verdict:
        rows = rows.filter(
            verdict__in=("partial", "refused") if verdict == "not-fitting" else [verdict]
        )
    if selection.findings:
        clean = Q(errors=0, warnings=0)
        rows = rows.filter(
            {"error": Q(errors__gt=0), "warning": ~clean, "none": clean}[selection.findings]
        )
    column = F(_SORT_COLUMNS[selection.sort.removeprefix("-")])
    order = (
        column.desc(nulls_last=True)
        if selection.sort.startswith("-")
        else column.asc(nulls_last=True)
    )
    rows = rows.alias(problems=F("errors") * 1000 + F("warnings"))
    return rows.select_related("team", "cluster").order_by(order, "key", "id")


@transaction.atomic
def aim(actor: Actor, profiles: QuerySet[Profile], cluster_name: str | None) -> int:
    """Sets the cluster that they are judged against. No job changes, so no revision is made."""
    actor.require_editor()
    cluster = snapshots.cluster_named(actor, cluster_name) if cluster_name else None
    chosen = Profile.objects.filter(pk__in=profiles.values("pk"))
    counts = dict(chosen.order_by().values_list("team_id").annotate(Count("pk")))
    for team_id, count in counts.items():
        actor.require(Role.EDITOR, team_id)
        record(actor, team_id, "profile.aim", cluster or "no cluster", f"{count} profiles")
    digests.invalidate(chosen, cluster=cluster, verdict="")
    return sum(counts.values())


def as_csv(profiles: QuerySet[Profile]) -> bytes:
    """With a byte-order mark, without which a spreadsheet guesses at the encoding."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(name.removesuffix("__name").replace("tag_lines", "tags") for name in _COLUMNS)
    for *cells, tag_lines in profiles.values_list(*_COLUMNS):
        tags = ", ".join(filter(None, tag_lines.split("\n")))
        writer.writerow(map(_cell, (*cells, tags)))
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return round(value, 3) if isinstance(value, float) else value


def export_revision(
    profile: Profile, revision: Revision, format_name: str, *, is_fresh: bool = False
) -> exporting.Export:
    """With its secrets. The profile's schedule goes into a manifest that has a place for it."""
    job, own = revision.job, revision.job.declared.schedule
    if profile.schedule and (own or format_name == "kubeflow-scheduled"):
        schedule = Schedule(
            profile.schedule, profile.time_zone or None, own.concurrency_policy if own else None
        )
        job = replace(job, declared=replace(job.declared, schedule=schedule))
    original = None
    if format_name == "changes":
        earlier = profile.revisions.filter(number=revision.number - 1).first()
        original = earlier.job if earlier else None
    return exporting.export(job, format_name, None if is_fresh else revision.source, original)


def as_archive(profiles: QuerySet[Profile], format_name: str) -> bytes:
    """A job that cannot be written is listed in NOT-EXPORTED.txt."""
    chosen = list(
        profiles.select_related("newest").prefetch_related("newest__source_text")[
            : MAX_ARCHIVED + 1
        ]
    )
    if len(chosen) > MAX_ARCHIVED:
        raise InvalidInput("id", f"Select at most {MAX_ARCHIVED:,} jobs.", "too-large")
    packed, names, refused = io.BytesIO(), set(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for profile in chosen:
            head = profile.head
            is_sourceless = format_name == exporting.SOURCE and head.source is None
            try:
                exported = export_revision(
                    profile,
                    head,
                    (head.job.operator or "spark-submit") if is_sourceless else format_name,
                )
            except Refusal as refusal:
                refused.append(f"{profile.key}: {refusal}\n")
                continue
            ending = as_label(exported.file_name.rpartition(".")[2])
            stem = "/".join(as_label(part) or "job" for part in profile.key.split("/", 1))
            name = (
                f"{stem}-{profile.pk}.{ending}"
                if f"{stem}.{ending}" in names
                else f"{stem}.{ending}"
            )
            names.add(name)
            archive.writestr(name, exported.text)
        if refused:
            archive.writestr("NOT-EXPORTED.txt", "".join(refused))
    return packed.getvalue()

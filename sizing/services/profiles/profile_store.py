"""Saving profiles. Every save is a new revision, whose job never changes."""

from collections.abc import Collection
from typing import Annotated, Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from sizing.base.values import InvalidInput, Json, Value, quoted, text_like
from sizing.core.edits.changes import apply
from sizing.core.job import Job
from sizing.core.job.names import namespace_of
from sizing.core.job.parsing import parse_job
from sizing.core.job.redaction import masked_places, unmasked
from sizing.core.spark.versions import NEWEST
from sizing.formats import flat
from sizing.formats.editing import differences, reading_of
from sizing.formats.job_file import JobFile
from sizing.formats.masking import masked_text
from sizing.formats.reading import read_strictly
from sizing.formats.sheet import Reading
from sizing.formats.source import Source, refusing_unreadable
from sizing.models import Actor, Cluster, Origin, Profile, Revision, Role
from sizing.planning.schedules import WEEK_MINUTES, rhythm_of, zone_named
from sizing.services.access.actors import one, record, team_to_write
from sizing.services.clusters import snapshots
from sizing.services.errors import Conflict
from sizing.services.profiles import revisions
from sizing.services.profiles.list_columns import Judge
from sizing.services.profiles.sources import Sources, forget_unused
from sizing.services.work.turns import in_lock_order

MAX_KEY_CHARS = 320

Key = Annotated[
    str,
    text_like(r"^\S([^\n\r]*\S)?$(?!\n)", "one line with no blank at either end", MAX_KEY_CHARS),
]
Tag = Annotated[
    str,
    text_like(
        r"^[^\s,]([^\n\r,]{0,61}[^\s,])?$(?!\n)",
        "one line of up to 63 characters, with no comma and no blank at either end",
    ),
]


class ProfileFields(Value, frozen=True):
    """What is left out stays as it is. With a `source` and no `job`, the job is read from it."""

    key: Key | UnsetType | None = UNSET
    team: str | None = None
    cluster: str | UnsetType | None = UNSET
    tags: Annotated[list[Tag], Meta(max_length=30)] | UnsetType = UNSET
    schedule: Annotated[str, Meta(max_length=200)] | UnsetType | None = UNSET
    time_zone: Annotated[str, Meta(max_length=64)] | UnsetType | None = UNSET
    duration_minutes: Annotated[int, Meta(ge=1, le=WEEK_MINUTES)] | UnsetType | None = UNSET
    # The revision that the change was made to; any but the newest is refused.
    revision: int | None = None
    job: Json | None = None
    changes: Json | None = None
    source: str | UnsetType | None = UNSET
    note: Annotated[str, Meta(max_length=300)] = ""


class Content(Value, frozen=True):
    job: Job
    source: Source | None = None


class Batch:
    """What the saves of many profiles share, so that each file and cluster is read once."""

    def __init__(self) -> None:
        self.judge, self.sources = Judge(), Sources()


def visible_to(actor: Actor) -> QuerySet[Profile]:
    return Profile.visible_to(actor).select_related("team", "cluster", "newest")


def find(actor: Actor, profile_id: int) -> Profile:
    return one(visible_to(actor), pk=profile_id)


def find_to_edit(actor: Actor, profile_id: int) -> Profile:
    """Locked until the transaction ends."""
    profile = one(in_lock_order(Profile.visible_to(actor)), pk=profile_id)
    actor.require(Role.EDITOR, profile.team_id)
    return profile


def origin_of(profile: Profile) -> Origin | None:
    """None for a profile that no import has touched."""
    return getattr(profile, "origin", None) if profile.pk else None


def default_key(job: Job) -> str | None:
    key = " ".join(f"{namespace_of(job) or 'default'}/{job.name}".split())[:MAX_KEY_CHARS]
    return key if job.name else None


@transaction.atomic
def create(actor: Actor, fields: ProfileFields, content: Content | None = None) -> Profile:
    profile = Profile(team=team_to_write(actor, fields.team))
    content = content or _content(fields, None)
    if not (key := (fields.key or None) or default_key(content.job)):
        raise InvalidInput("key", "Give the profile a key, or its job a name.", "required")
    profile.key = key
    return save(actor, profile, fields, content)


@transaction.atomic
def update(
    actor: Actor, profile_id: int, fields: ProfileFields, content: Content | None = None
) -> Profile:
    profile = find_to_edit(actor, profile_id)
    if fields.revision not in (None, profile.revision):
        author, newest = profile.head.author, profile.revision
        raise Conflict(
            "revision",
            f"You changed revision {fields.revision}, but the newest is {newest}, by {author}.",
        )
    if fields.team not in (None, profile.team.name):
        raise InvalidInput("team", "A profile stays in its team.")
    return save(actor, profile, fields, content or _content(fields, profile.head))


@transaction.atomic
def restore(actor: Actor, profile_id: int, number: int) -> tuple[Profile, str]:
    """Saves an earlier revision again. Also gives what could not be brought back, if anything."""
    profile = find_to_edit(actor, profile_id)
    old = one(profile.revisions.all(), number=number)
    fields, caveat = ProfileFields(note=f"Restored revision {number}"), ""
    if (settings := revisions.settings_at(old)) is None:
        caveat = "Its schedule, tags and cluster were not recorded, so the present ones stay."
    else:
        fields = replace(fields, **asdict(settings))
        if settings.cluster and not Cluster.visible_to(actor).filter(name=settings.cluster):
            fields = replace(fields, cluster=UNSET)
            caveat = f"You have no cluster {settings.cluster} now, so the present one stays."
    return save(actor, profile, fields, Content(old.job, old.source)), caveat


def plans_of(profile: Profile) -> list[str]:
    """The names of the plans that count on the profile."""
    return list(profile.plan_items.order_by("plan__name").values_list("plan__name", flat=True))


@transaction.atomic
def delete(actor: Actor, profile_id: int) -> list[str]:
    """Gives the names of the plans that have lost the job."""
    profile = find_to_edit(actor, profile_id)
    plans = plans_of(profile)
    detail = f"was in the plans: {', '.join(plans)}" if plans else ""
    record(actor, profile.team_id, "profile.delete", profile, detail)
    remove(Profile.objects.filter(pk=profile.pk))
    return plans


def remove(profiles: QuerySet[Profile]) -> None:
    texts = [
        *profiles.values_list("revisions__source_text", flat=True),
        *profiles.values_list("origin__source_text", flat=True),
    ]
    profiles.delete()
    forget_unused(texts)


def _content(fields: ProfileFields, head: Revision | None) -> Content:
    source = _source(fields, head)
    try:
        job = parse_job(fields.job) if fields.job is not None else None
    except InvalidInput as error:
        raise error.under("job") from None
    stored = head.job if head else Job()
    if source and (head is None or source != head.source):
        reading = _reading(source, job or (head.job if head else None), fields.key or None)
        stated = reading.job
        job = stated if job is None else parse_job(unmasked(job.as_json(), stated.as_json()))
        if head and head.source and not _is_same_file(reading, JobFile(head.source), stored):
            source = replace(source, path="")
    job = apply(job or stored, fields.changes) if fields.changes else job or stored
    return Content(parse_job(unmasked(job.as_json(), stored.as_json())), source)


def _is_same_file(reading: Reading, earlier: JobFile, job: Job) -> bool:
    """Whether a new text may keep the earlier one's name."""
    formats = {each.format for each in earlier.readings}
    return reading.job.name == job.name and reading.format in formats


def _reading(source: Source, known: Job | None, key: str | None) -> Reading:
    """The profile's job among those of a file."""
    with refusing_unreadable("source"):
        if known:
            return reading_of(source, known)
        return max(read_strictly(source), key=lambda each: default_key(each.job) == key)


def _source(fields: ProfileFields, head: Revision | None) -> Source | None:
    """A text that is sent back as it was shown, whole or cut to its job, changes nothing."""
    stored = head.source if head else None
    if fields.source is UNSET:
        return stored
    if not fields.source:
        return None
    if not (head and stored):
        return Source("", fields.source)
    shown = (stored, JobFile(stored).alone(head.job))
    is_sent_back = any(fields.source == masked_text(each) for each in shown)
    return stored if is_sent_back else replace(stored, text=fields.source)


def pinned(job: Job, earlier: Job | None) -> Job:
    """Pins the Spark version, so that an upgrade does not resize saved jobs."""
    version = job.spark_version or (earlier and earlier.spark_version) or NEWEST.name
    return replace(job, spark_version=version)


def save(
    actor: Actor,
    profile: Profile,
    fields: ProfileFields,
    content: Content,
    batch: Batch | None = None,
) -> Profile:
    """Adds a revision. The caller has locked the profile, and checked the actor's role."""
    batch, earlier_key = batch or Batch(), profile.key
    earlier = profile.newest.job if profile.newest else None
    job = pinned(content.job, earlier)
    if place := next(masked_places(job.as_json()), None):
        raise InvalidInput("job", f"{place} is masked, and no stored value stands behind it.")
    columns = batch.sources.columns(profile.team_id, job, content.source)
    if earlier:
        revisions.keep_settings(profile)
    _adopt_schedule(profile, job, earlier)
    values = changes_to(actor, profile, fields)
    for name, value in values.items():
        setattr(profile, name, value)
    _check_timing(profile, values)
    changed = [name.replace("tag_lines", "tags") for name in values]
    changed += map(flat.name_of, differences(earlier, job)) if earlier else ()
    origin = origin_of(profile)
    profile.is_edited = bool(origin and differences(origin.job, job))
    profile.revision, profile.updated_at = profile.revision + 1, timezone.now()
    try:
        profile.save()
    except IntegrityError:
        raise Conflict("key", f"The team has a profile {quoted(profile.key)} already.") from None
    renamed = f"Renamed from {earlier_key}"[:300] if "key" in values else ""
    profile.newest = Revision.objects.create(
        profile=profile,
        number=profile.revision,
        author=actor.name,
        note=fields.note or renamed,
        **columns,
    )
    for name, value in batch.judge.digest(profile).items():
        setattr(profile, name, value)
    profile.save()
    detail = f"revision {profile.revision}" + (
        f": {', '.join(changed)}" if earlier and changed else ""
    )
    record(
        actor, profile.team_id, "profile.update" if earlier else "profile.create", profile, detail
    )
    return profile


def _adopt_schedule(profile: Profile, job: Job, earlier: Job | None) -> None:
    """A ScheduledSparkApplication brings its own, unless it is one that we cannot read."""
    own = job.declared.schedule
    if own and own != (earlier and earlier.declared.schedule):
        try:
            rhythm_of(own.cron, own.time_zone)
        except InvalidInput:
            return
        profile.schedule, profile.time_zone = own.cron[:200], (own.time_zone or "")[:64]


def changes_to(actor: Actor, profile: Profile, fields: ProfileFields) -> dict[str, Any]:
    """The columns that the fields would change, with their new values."""
    values: dict[str, Any] = {}
    if fields.key:
        values["key"] = fields.key
    if fields.tags is not UNSET:
        values["tag_lines"] = "".join(f"\n{tag}\n" for tag in dict.fromkeys(fields.tags))
    for name in ("schedule", "time_zone"):
        if (text := getattr(fields, name)) is not UNSET:
            values[name] = (text or "").strip()
    if fields.duration_minutes is not UNSET:
        values["duration_minutes"] = fields.duration_minutes
    if fields.cluster is not UNSET and fields.cluster != (profile.cluster and profile.cluster.name):
        values["cluster"] = (
            snapshots.cluster_named(actor, fields.cluster) if fields.cluster else None
        )
    return {name: value for name, value in values.items() if getattr(profile, name) != value}


def _check_timing(profile: Profile, changed: Collection[str]) -> None:
    zone_named(profile.time_zone)
    if profile.schedule and ("schedule" in changed or "time_zone" in changed):
        rhythm_of(profile.schedule, profile.time_zone)

"""Saving profiles. Every save is a new revision, and none is ever changed."""

import hashlib
from typing import Annotated, Any

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from sizing.core.changes import apply
from sizing.core.job import Job
from sizing.core.job_json import parse_job
from sizing.core.redaction import MASK, masked_places, unmasked
from sizing.core.spark.versions import NEWEST
from sizing.core.values import InvalidInput, Json, Value, quoted, text_like
from sizing.formats import flat
from sizing.formats.editing import differences, reading_of
from sizing.formats.masking import masked_text
from sizing.formats.reading import read_strictly
from sizing.formats.source import Source, Unreadable
from sizing.models import Actor, Profile, Revision, Role, SourceText
from sizing.planning.schedules import WEEK_MINUTES, rhythm_of, zone_named
from sizing.services import snapshots
from sizing.services.access import one, record, team_to_write
from sizing.services.digests import Judge
from sizing.services.errors import conflict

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


def visible_to(actor: Actor) -> QuerySet[Profile]:
    return Profile.visible_to(actor).select_related("team", "cluster", "newest")


def find(actor: Actor, profile_id: int) -> Profile:
    return one(visible_to(actor), pk=profile_id)


def find_to_edit(actor: Actor, profile_id: int) -> Profile:
    """Locked until the transaction ends."""
    profile = one(Profile.visible_to(actor).select_for_update(), pk=profile_id)
    actor.require(Role.EDITOR, profile.team_id)
    return profile


def default_key(job: Job) -> str | None:
    key = " ".join(f"{job.namespace or 'default'}/{job.name}".split())[:MAX_KEY_CHARS]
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
        raise conflict(
            "revision",
            f"You changed revision {fields.revision}, but the newest is {newest}, by {author}.",
        )
    if fields.team not in (None, profile.team.name):
        raise InvalidInput("team", "A profile stays in its team.")
    return save(actor, profile, fields, content or _content(fields, profile.head))


@transaction.atomic
def restore(actor: Actor, profile_id: int, number: int) -> Profile:
    profile = find_to_edit(actor, profile_id)
    old = one(profile.revisions.all(), number=number)
    fields = ProfileFields(note=f"Restored revision {number}")
    return save(actor, profile, fields, Content(old.job, old.source))


@transaction.atomic
def delete(actor: Actor, profile_id: int) -> None:
    profile = find_to_edit(actor, profile_id)
    record(actor, profile.team_id, "profile.delete", profile)
    remove(Profile.objects.filter(pk=profile.pk))


def remove(profiles: QuerySet[Profile]) -> None:
    """A source may hold secrets, so it goes with the last revision that has it."""
    texts = set(Revision.objects.filter(profile__in=profiles).values_list("source_text", flat=True))
    profiles.delete()
    SourceText.objects.filter(pk__in=texts - {None}, revisions=None).delete()


def _content(fields: ProfileFields, head: Revision | None) -> Content:
    source = _source(fields, head)
    is_new_source = source is not None and (head is None or source != head.source)
    try:
        job = parse_job(fields.job) if fields.job is not None else None
    except InvalidInput as error:
        raise error.under("job") from None
    stored = head.job if head else Job()
    if source and is_new_source:
        try:
            known = job or (head.job if head else None)
            stated = (reading_of(source, known) if known else read_strictly(source)[0]).job
        except Unreadable as error:
            raise InvalidInput("source", f"{error} {error.fix}") from None
        job = stated if job is None else parse_job(unmasked(job.as_json(), stated.as_json()))
    job = apply(job or stored, fields.changes) if fields.changes else job or stored
    return Content(parse_job(unmasked(job.as_json(), stored.as_json())), source)


def _source(fields: ProfileFields, head: Revision | None) -> Source | None:
    stored = head.source if head else None
    if fields.source is UNSET or (stored and fields.source == masked_text(stored)):
        return stored
    if not fields.source:
        return None
    return replace(stored, text=fields.source) if stored else Source("", fields.source)


def pinned(job: Job, earlier: Job | None) -> Job:
    """Or a new release's rules would change a stored job's pods."""
    version = job.spark_version or (earlier and earlier.spark_version) or NEWEST.name
    return replace(job, spark_version=version)


def save(
    actor: Actor,
    profile: Profile,
    fields: ProfileFields,
    content: Content,
    judge: Judge | None = None,
) -> Profile:
    """The caller has locked the profile, and checked the actor's role."""
    earlier = profile.newest.job if profile.newest else None
    job, source = pinned(content.job, earlier), content.source
    if place := next(masked_places(job.as_json()), None):
        raise InvalidInput("job", f"{place} is masked, and no stored value stands behind it.")
    if source and (MASK in source.text or "\0" in source.text):
        raise InvalidInput("source", "It holds a mask or a NUL. Send the file itself.")
    _adopt_schedule(profile, job, earlier)
    changed = assign(actor, profile, fields)
    changed += map(flat.name_of, differences(earlier, job)) if earlier else ()
    profile.revision, profile.updated_at = profile.revision + 1, timezone.now()
    try:
        profile.save()
    except IntegrityError:
        raise conflict("key", f"The team has a profile {quoted(profile.key)} already.") from None
    profile.newest = Revision.objects.create(
        profile=profile,
        number=profile.revision,
        job_json=msgspec.json.encode(job).decode(),
        author=actor.name,
        note=fields.note,
        **_source_columns(profile.team_id, source),
    )
    for name, value in (judge or Judge()).digest(profile).items():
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


def assign(actor: Actor, profile: Profile, fields: ProfileFields) -> list[str]:
    """Returns the names of what changed."""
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
    changed = [name for name, value in values.items() if getattr(profile, name) != value]
    for name in changed:
        setattr(profile, name, values[name])
    zone_named(profile.time_zone)
    if profile.schedule and {"schedule", "time_zone"} & set(changed):
        rhythm_of(profile.schedule, profile.time_zone)
    return [name.replace("tag_lines", "tags") for name in changed]


def _source_columns(team_id: int, source: Source | None) -> Json:
    if source is None:
        return {}
    digest = hashlib.sha256(source.text.encode()).hexdigest()
    text, _ = SourceText.objects.get_or_create(
        team_id=team_id, digest=digest, defaults={"text": source.text}
    )
    options = msgspec.json.encode(source.options).decode()
    return {"source_text": text, "source_path": source.path, "read_options_json": options}

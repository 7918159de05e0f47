"""Keeping profiles in step with files: created or updated by key, and untouched if unchanged."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal

from django.db import transaction
from msgspec import UNSET, Meta

from sizing.checking.check import Gate, Survey
from sizing.checking.files import File
from sizing.checking.policy import Policy
from sizing.core.findings import Location
from sizing.core.values import InvalidInput, Value
from sizing.formats.source import ReadOptions, Unreadable
from sizing.models import Actor, Profile, Team
from sizing.services import profiles
from sizing.services.digests import Judge
from sizing.services.intake import files_and_policy
from sizing.services.profiles import MAX_KEY_CHARS, Content, ProfileFields, Tag

MAX_JOBS = 5000

Status = Literal["created", "updated", "unchanged", "skipped", "failed"]


class ImportOptions(Value, frozen=True):
    cluster: str | None = None
    tags: Annotated[list[Tag], Meta(max_length=30)] = []
    reading: ReadOptions = ReadOptions()


class Imported(Value, frozen=True):
    """What became of one job, or of one file that gave none."""

    status: Status
    location: Location
    key: str | None = None
    id: int | None = None
    revision: int | None = None
    message: str | None = None


class Found(Value, frozen=True):
    location: Location
    key: str
    content: Content


def read_jobs(
    contents: list[tuple[str, bytes]], options: ImportOptions, on_progress: Callable[[float], None]
) -> list[Found | Imported]:
    files, policy = files_and_policy(contents)
    survey = Survey(files, Gate(policy or Policy(), options.reading))
    found: list[Found | Imported] = []
    for each in _unique(_jobs_in(survey, files)):
        found.append(each)
        on_progress(min(len(found) / max(len(files), 1), 1))
        if len(found) > MAX_JOBS + len(files):
            raise InvalidInput("file", f"More than {MAX_JOBS:,} jobs in one import.", "too-large")
    if all(isinstance(each, Imported) and each.status == "skipped" for each in found):
        nothing = survey.nothing_found().findings[0]
        return [
            Imported(
                "failed",
                nothing.location or Location("."),
                message=f"{nothing.message} {nothing.fix}",
            )
        ]
    return found


def _jobs_in(survey: Survey, files: list[File]) -> Iterator[Found | Imported]:
    read = set()
    for file, contents in survey:
        read.add(file.path)
        for index, reading in enumerate(contents.readings):
            by_path = f"{file.path}#{index + 1}" if index else file.path
            key = profiles.default_key(reading.job) or by_path[-MAX_KEY_CHARS:]
            yield Found(reading.locate(file.path), key, Content(reading.job, contents.source))
        yield from (_unreadable(file, error) for error in contents.failures)
    for file in files:
        if file.path not in read and file.may_hold_jobs:
            yield Imported("skipped", Location(file.path), message="It holds no job of its own.")


def _unreadable(file: File, error: Unreadable) -> Imported:
    return Imported(
        "failed", Location(file.path, error.line), message=f"{error.message} {error.fix}"
    )


def _unique(found: Iterator[Found | Imported]) -> Iterator[Found | Imported]:
    """Two jobs under one key would overwrite each other at every import."""
    first: dict[str, Location] = {}
    for each in found:
        if (
            isinstance(each, Found)
            and (earlier := first.setdefault(each.key, each.location)) is not each.location
        ):
            yield Imported(
                "failed", each.location, each.key, message=f"{earlier} has the same key."
            )
        else:
            yield each


@transaction.atomic
def store(
    actor: Actor, team: Team, found: list[Found | Imported], options: ImportOptions
) -> list[Imported]:
    # One import at a time in a team, or two could each create the same key.
    Team.objects.select_for_update(no_key=True).get(pk=team.pk)
    judge = Judge()
    return [
        _store_one(actor, team, e, options, judge) if isinstance(e, Found) else e for e in found
    ]


def _store_one(
    actor: Actor, team: Team, found: Found, options: ImportOptions, judge: Judge
) -> Imported:
    profile = team.profiles.select_for_update().filter(key=found.key).first() or Profile(
        team=team, key=found.key
    )
    fields = ProfileFields(
        cluster=options.cluster or UNSET,
        tags=[*profile.tags, *options.tags],
        note=f"Imported from {found.location.file}"[:300],
    )
    status: Status = "updated" if profile.pk else "created"
    try:
        if (
            profile.pk
            and _is_stored(profile, found.content)
            and not profiles.assign(actor, profile, fields)
        ):
            status = "unchanged"
        else:
            profiles.save(actor, profile, fields, found.content, judge)
    except InvalidInput as error:
        return Imported("failed", found.location, found.key, message=str(error))
    return Imported(status, found.location, found.key, profile.pk, profile.revision)


def _is_stored(profile: Profile, content: Content) -> bool:
    head = profile.head
    is_same_text = (
        head.source is not None
        and content.source is not None
        and head.source.text == content.source.text
    )
    return is_same_text and head.job == profiles.pinned(content.job, head.job)

"""Keeping profiles in step with files. A job whose text has not changed is left as it is."""

from collections.abc import Callable, Sequence
from itertools import count

from django.db import transaction
from msgspec import UNSET
from msgspec.structs import replace

from sizing.base.values import InvalidInput, Value
from sizing.formats.flat import differences
from sizing.formats.source import BOM, ReadOptions
from sizing.models import Actor, Origin, Profile, StoredJob, Team
from sizing.services.discovery import sightings
from sizing.services.profiles import origins, saving
from sizing.services.profiles.content import Content
from sizing.services.profiles.fields import ProfileFields, Tags
from sizing.services.profiles.import_files import Imported, Status, place_key
from sizing.services.profiles.origins import Found
from sizing.services.profiles.saving import Batch, changes_to, origin_of, pinned
from sizing.services.profiles.sources import file_key, forget_unused
from sizing.services.work.turns import in_lock_order, in_turns


class ImportOptions(Value):
    cluster: str | None = None
    tags: Tags = []
    reading: ReadOptions = ReadOptions()


def store(
    actor: Actor,
    team: Team,
    found: list[Found | Imported],
    options: ImportOptions,
    on_progress: Callable[[float], None] = lambda _: None,
) -> list[Imported]:
    jobs = [each for each in found if isinstance(each, Found)]
    importer = _Importer(actor, team, options, jobs)
    outcomes: dict[str, Imported] = {}
    for turn in in_turns(jobs):
        importer.read_earlier_files(turn)
        with transaction.atomic():
            for each, profile in zip(turn, importer.lock(turn), strict=True):
                outcomes[each.key] = importer.store(each, profile)
                on_progress(len(outcomes) / len(jobs))
    forget_unused(importer.replaced_texts)
    return [outcomes[each.key] if isinstance(each, Found) else each for each in found]


class _Importer:
    def __init__(self, actor: Actor, team: Team, options: ImportOptions, jobs: list[Found]) -> None:
        self._actor, self._team, self._options = actor, team, options
        self._matched = origins.match(team, jobs)
        self._matched_ids = set(self._matched.values())
        self._keys = {each.key for each in jobs}
        # The profile that has each key of this turn.
        self._holders: dict[str, int] = {}
        self._batch = Batch()
        self.replaced_texts: set[int | None] = set()

    def read_earlier_files(self, turn: Sequence[Found]) -> None:
        """Reads what these jobs are compared with before anything is locked, as that is slow."""
        by_id = {self._matched[each.key]: each for each in turn if each.key in self._matched}
        for origin in Origin.objects.filter(profile__in=by_id):
            found = by_id[origin.profile_id]
            found.file.own_text(found.job)
            if file := self._batch.sources.file_of(origin, found.file):
                file.own_text(origin.job)

    def lock(self, turn: Sequence[Found]) -> list[Profile]:
        """Gives each job's profile, or a new one."""
        # One import at a time in a team, or two could each create the same key.
        Team.objects.select_for_update(no_key=True).get(pk=self._team.pk)
        keyed = self._team.profiles.filter(key__in=[each.key for each in turn])
        self._holders = dict(keyed.values_list("key", "pk"))
        free = {key: pk for key, pk in self._holders.items() if pk not in self._matched_ids}
        ids = [self._matched.get(each.key) or free.get(each.key, 0) for each in turn]
        rows = Profile.objects.filter(pk__in=ids).prefetch_related("newest", "origin", "cluster")
        locked = {each.pk: each for each in in_lock_order(rows)}
        return [
            locked.get(pk) or Profile(team=self._team, key=each.key)
            for each, pk in zip(turn, ids, strict=True)
        ]

    def store(self, found: Found, profile: Profile) -> Imported:
        try:
            status, message = self._store(found, profile)
        except InvalidInput as error:
            return Imported("failed", found.location, found.key, message=str(error))
        return Imported(status, found.location, profile.key, profile.pk, profile.revision, message)

    def _store(self, found: Found, profile: Profile) -> tuple[Status, str | None]:
        origin, head = origin_of(profile), profile.newest
        if not head and found.key in self._holders:
            if found.job.name:
                raise InvalidInput(None, "A profile from another file has been given this key.")
            profile.key = self._free_key(found)
        job = pinned(found.job, head.job if head else None)
        content = Content(job, found.file.source)
        columns = self._batch.sources.columns(self._team.pk, job, content.source)
        fields = ProfileFields(
            cluster=self._options.cluster or UNSET,
            tags=[*profile.tags, *self._options.tags],
            deadline_minutes=found.deadline_minutes or UNSET,
            slowdown_percent=UNSET if found.slowdown_percent is None else found.slowdown_percent,
            note=f"Imported from {found.location.file}"[:300],
        )
        outcome: tuple[Status, str | None]
        if head and self._keeps_job(found, profile):
            outcome = self._leave(profile, content, fields)
        else:
            fields, message = self._replacing(found, profile, fields)
            saving.save(self._actor, profile, fields, content, self._batch)
            outcome = "updated" if head else "created", message
        if origin:
            self.replaced_texts.add(origin.source_text_id)
        columns |= {"encoding": found.file.source.encoding, "is_rendered": found.is_rendered}
        _update(origin or Origin(profile=profile), key=found.key, **columns)
        _update(profile, is_edited=bool(differences(job, profile.head.job)))
        return outcome

    def _free_key(self, found: Found) -> str:
        """For a new job with no name, whose place in its file another had before."""
        keys = (place_key(found.path, index) for index in count(1))
        free = (key for key in keys if key not in self._keys)
        return next(key for key in free if not self._team.profiles.filter(key=key).exists())

    def _keeps_job(self, found: Found, profile: Profile) -> bool:
        """Whether the file says nothing new. A job that is merely read better now is replaced."""
        origin, head = origin_of(profile), profile.head
        if not self._is_as_before(found, origin or head):
            return False
        is_stored = not differences(pinned(found.job, head.job), head.job)
        return is_stored or profile.is_edited or origin is None

    def _is_as_before(self, found: Found, earlier: StoredJob) -> bool:
        """Both files go through today's reader, so that an upgrade is not taken for a change."""
        file = self._batch.sources.file_of(earlier, found.file)
        if not (file and (stated := file.stated(earlier.job))):
            return False
        texts = {
            (text or "").replace("\r\n", "\n").lstrip(BOM).strip()
            for text in (file.own_text(stated), found.file.own_text(found.job))
        }
        is_on_time = stated.declared.runs_on == found.job.declared.runs_on
        return len(texts) == 1 and is_on_time and not differences(stated, found.job)

    def _leave(
        self, profile: Profile, content: Content, fields: ProfileFields
    ) -> tuple[Status, str | None]:
        """Keeps the stored job. Its file may have moved, or other jobs in it changed."""
        origin, head = origin_of(profile), profile.head
        job = head.job.at_index(content.job.source_index)
        if follows_file := origin is None or file_key(origin) == file_key(head):
            self.replaced_texts.add(head.source_text_id)
            _update(head, **self._batch.sources.columns(self._team.pk, job, content.source))
        is_edited = differences(content.job, head.job)
        message = "The edit that was saved here is kept." if is_edited else None
        if not changes_to(self._actor, profile, fields):
            return "unchanged", message
        kept = Content(job, content.source) if follows_file else Content(head.job, head.source)
        saving.save(self._actor, profile, fields, kept, self._batch)
        return "updated", message

    def _replacing(
        self, found: Found, profile: Profile, fields: ProfileFields
    ) -> tuple[ProfileFields, str | None]:
        """Says what the file's job replaces. A key that came from the file follows a rename."""
        origin, notes = origin_of(profile), []
        head = profile.newest
        if head and sightings.is_followed(profile):
            is_free = found.key not in self._holders
            message = "It was found in a cluster before. Where that differs, the job shows drift."
            return replace(fields, key=found.key) if is_free else fields, message
        is_edited = head and (profile.is_edited or origin is None)
        if head and is_edited and differences(head.job, pinned(found.job, head.job)):
            notes.append(
                f"The file replaced an edit by {profile.head.author}, "
                f"which is still there as revision {profile.revision}."
            )
        if origin and origin.key != found.key and (found.job.name or origin.job.name):
            notes.append(f"The file called it {origin.key} before.")
            if profile.key == origin.key and found.key not in self._holders:
                fields = replace(fields, key=found.key)
        return fields, " ".join(notes) or None


def _update(row: Profile | StoredJob, **values: object) -> None:
    """Writes only where something differs, since most of an import is unchanged."""
    if changed := [name for name, value in values.items() if getattr(row, name) != value]:
        for name in changed:
            setattr(row, name, values[name])
        row.save(update_fields=changed if row.pk else None)

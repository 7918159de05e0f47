"""The files that stored jobs came from. A team has each text once, however many jobs it holds."""

import hashlib
from collections.abc import Iterable

import msgspec

from sizing.base.secrets import MASK
from sizing.base.values import InvalidInput, Json
from sizing.core.job import Job
from sizing.formats.job_file import JobFile
from sizing.formats.source import Source
from sizing.models import SourceText, StoredJob


class Sources:
    """Stores and reads each file once, for work on many jobs."""

    def __init__(self) -> None:
        self._ids: dict[tuple[int, str], int] = {}
        self._files: dict[tuple[int | None, str, str], JobFile | None] = {}

    def columns(self, team_id: int, job: Job, source: Source | None) -> Json:
        """A StoredJob's values. The text is stored if the team does not have it yet."""
        columns: Json = {"job_json": msgspec.json.encode(job).decode()}
        if source:
            columns["source_text_id"] = self._id_of(team_id, source.text)
            columns["source_path"] = source.path
            columns["read_options_json"] = msgspec.json.encode(source.options).decode()
        return columns

    def _id_of(self, team_id: int, text: str) -> int:
        if (team_id, text) not in self._ids:
            if MASK in text or "\0" in text:
                raise InvalidInput("source", "It holds a mask or a NUL. Send the file itself.")
            digest = hashlib.sha256(text.encode()).hexdigest()
            row, _ = SourceText.objects.only("pk").get_or_create(
                team_id=team_id, digest=digest, defaults={"text": text}
            )
            self._ids[team_id, text] = row.pk
        return self._ids[team_id, text]

    def file_of(self, stored: StoredJob, likely: JobFile | None = None) -> JobFile | None:
        """`likely` has been read already, and may well be the same file."""
        if (key := file_key(stored)) not in self._files:
            source = stored.source
            is_likely = likely is not None and likely.source == source
            self._files[key] = likely if is_likely else JobFile(source) if source else None
        return self._files[key]


def file_key(stored: StoredJob) -> tuple[int | None, str, str]:
    """Equal for jobs that were read from one file in one way."""
    return stored.source_text_id, stored.source_path, stored.read_options_json


def forget_unused(text_ids: Iterable[int | None]) -> None:
    """Deletes those of the texts that no job has any more, since they may hold secrets."""
    ids = {each for each in text_ids if each}
    SourceText.objects.filter(pk__in=ids, revisions=None, origins=None).only("pk").delete()

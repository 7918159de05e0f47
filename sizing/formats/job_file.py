"""A file of jobs, read once, from which each job's own text can be cut."""

import re
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from msgspec.structs import replace

from sizing.core.findings import JobRejected
from sizing.core.job import Job
from sizing.formats import exporting, in_code, spark_submit
from sizing.formats.editing import counterpart
from sizing.formats.reading import read_source
from sizing.formats.sheet import Reading
from sizing.formats.source import Source, Unreadable
from sizing.formats.syntax.yaml import render
from sizing.formats.syntax.yaml.tree import parse

_SEPARATOR = re.compile(r"(?m)^---[ \t]*(?:\r?\n|(?=#))")


class JobFile:
    def __init__(self, source: Source, readings: list[Reading] | None = None) -> None:
        self.source = source
        self.readings = read_source(source).readings if readings is None else readings

    def stated(self, job: Job) -> Job | None:
        """The job as this file has it."""
        return counterpart(self.readings, job).job if self.readings else None

    def own_text(self, job: Job) -> str | None:
        """None for a job that shares its text with others, as a script's commands do."""
        if len(self.readings) < 2:
            return self.source.text
        return self._own_texts.get(counterpart(self.readings, job).job.source_index)

    def alone(self, job: Job) -> Source:
        """A file that holds this job and no other: its own text, or else one written afresh."""
        if (text := self.own_text(job)) is None:
            reading = counterpart(self.readings, job)
            text = in_code.job_yaml(reading.job)
            if reading.format in exporting.FORMATS:
                with suppress(JobRejected):
                    text = exporting.export(reading.job, reading.format).text
        return replace(self.source, text=text)

    @cached_property
    def _own_texts(self) -> dict[int, str]:
        if self.readings[0].format == spark_submit.FORMAT:
            return {}
        documents = _SEPARATOR.split(self.source.text)
        separators = ["", *_SEPARATOR.findall(self.source.text)]
        lengths = ((a + b).count("\n") for a, b in zip(separators, documents, strict=True))
        last_lines = list(accumulate(lengths))
        held: dict[int, list[int]] = defaultdict(list)
        for index, reading in enumerate(self.readings):
            at = min(bisect_right(last_lines, reading.builder.line - 1), len(documents) - 1)
            held[at].append(index)
        texts: dict[int, str] = {}
        for at, indexes in held.items():
            parts = [documents[at]] if len(indexes) == 1 else self._listed_jobs(documents[at])
            if len(parts) == len(indexes):
                texts |= zip(indexes, parts, strict=True)
        return texts

    def _listed_jobs(self, document: str) -> list[str]:
        """Each job of a list, such as `kubectl get` prints, as a document."""
        try:
            data = parse(document)[0].root.data()
        except Unreadable:
            return []
        items = data.get("items") if isinstance(data, dict) else data
        parts = (render.dump(each) for each in items or () if isinstance(each, dict))
        return [each for each in parts if read_source(replace(self.source, text=each)).readings]

"""Applying the mechanical fixes to files, in memory."""

from collections.abc import Iterator

from msgspec.structs import replace

from sizing.checking.check import Gate, Survey
from sizing.checking.files import File
from sizing.core.changes import apply
from sizing.core.findings import Finding, Refusal
from sizing.core.placeholders import PLACEHOLDER
from sizing.core.redaction import masked_places
from sizing.core.result import Result
from sizing.core.values import Value
from sizing.formats.editing import edit_in_place
from sizing.formats.reading import read_source
from sizing.formats.sheet import Reading
from sizing.formats.source import Source, Unreadable

_MAX_FIXES_PER_JOB = 50


class Fixed(Value, frozen=True):
    file: File
    before: Source
    text: str
    mended: list[Finding]


def fix(files: list[File], gate: Gate) -> Iterator[Fixed]:
    for file, contents in Survey(files, gate):
        source, readings, mended = contents.source, contents.readings, []
        for index in range(0 if contents.failures else len(readings)):
            for _ in range(_MAX_FIXES_PER_JOB):
                if not (step := _next_fix(file, source, readings[index], gate)):
                    break
                source, readings, found = step
                mended.append(found)
        if mended:
            yield Fixed(file, contents.source, source.text, mended)


def _next_fix(
    file: File, source: Source, reading: Reading, gate: Gate
) -> tuple[Source, list[Reading], Finding] | None:
    """A fix counts only if its finding is gone afterwards, and the job is no worse."""
    result = gate.judge(file, reading)
    for found in result.findings:
        if not found.changes or found.waived or any(masked_places(found.changes)):
            continue
        try:
            job = apply(reading.job, found.changes)
            changed = replace(source, text=edit_in_place(source, job).text)
        except (Refusal, Unreadable):
            continue
        readings = read_source(changed).readings
        after = gate.judge(file, readings[job.declared.source_index])
        if _is_better(result, after, found) and _keeps_placeholders(source.text, changed.text):
            return changed, readings, found
    return None


def _is_better(before: Result, after: Result, found: Finding) -> bool:
    is_gone = all(each.message != found.message for each in after.findings)
    return is_gone and (after.ok or not before.ok) and (bool(after.totals) or not before.totals)


def _keeps_placeholders(before: str, after: str) -> bool:
    """What a variable holds is for its owner to mend."""
    return len(PLACEHOLDER.findall(after)) >= len(PLACEHOLDER.findall(before))

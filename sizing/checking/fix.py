"""Applying the mechanical fixes to files, in memory."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sizing.base.values import Value
from sizing.checking.check import FileScanner, Gate
from sizing.checking.files import File
from sizing.core.edits.changes import apply
from sizing.core.findings import Finding, JobRejected
from sizing.core.job.placeholders import PLACEHOLDER
from sizing.core.job.redaction import masked_places
from sizing.core.result import Result
from sizing.formats import pod_group
from sizing.formats.editing import edit_in_place
from sizing.formats.reading import Contents, read_source
from sizing.formats.registry import REGISTRY
from sizing.formats.sheet import Reading
from sizing.formats.source import Source, Unreadable, newline_of

_MAX_FIXES_PER_JOB = 50
_DOCUMENT_START = re.compile(r"(?m)^(?=---\s)")


class Fixed(Value, frozen=True):
    file: File
    before: Source
    text: str
    mended: list[Finding]


def fix(files: list[File], gate: Gate) -> Iterator[Fixed]:
    for file, contents in FileScanner(files, gate):
        if contents.failures:
            continue
        source, texts, mended = contents.source, [], []
        margin = ""  # Blank lines in place of the earlier parts keep the line numbers true.
        for part in _independent_parts(contents):
            text, found = _fix_all(file, replace(source, text=margin + part), gate)
            texts.append(text.removeprefix(margin))
            mended += found
            margin += newline_of(source.text) * part.count("\n")
        if mended:
            yield Fixed(file, source, "".join(texts), mended)


def _independent_parts(contents: Contents) -> list[str]:
    """Each fix reads its text back, which for a whole file of many jobs would take very long."""
    text = contents.source.text
    are_manifests = all(
        REGISTRY[each.format].operator and not each.excerpts for each in contents.readings
    )
    return _DOCUMENT_START.split(text) if are_manifests and pod_group.KIND not in text else [text]


def _fix_all(file: File, source: Source, gate: Gate) -> tuple[str, list[Finding]]:
    readings, mended = read_source(source, is_named=file.is_named).readings, []
    for index in range(len(readings)):
        for _ in range(_MAX_FIXES_PER_JOB):
            if not (step := _next_fix(file, source, readings[index], gate)):
                break
            source, readings, found = step
            mended.append(found)
    return source.text, mended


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
        except (JobRejected, Unreadable):
            continue
        readings = read_source(changed).readings
        after = gate.judge(file, readings[job.source_index])
        if _is_better(result, after, found) and _keeps_placeholders(source.text, changed.text):
            return changed, readings, found
    return None


def _is_better(before: Result, after: Result, found: Finding) -> bool:
    is_gone = all(each.message != found.message for each in after.findings)
    return is_gone and (after.ok or not before.ok) and (bool(after.totals) or not before.totals)


def _keeps_placeholders(before: str, after: str) -> bool:
    """What a variable holds is for its owner to mend."""
    return len(PLACEHOLDER.findall(after)) >= len(PLACEHOLDER.findall(before))

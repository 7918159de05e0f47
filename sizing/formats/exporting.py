"""From a job to a file: its own source with the changes made, or a fresh one."""

import textwrap
from collections.abc import Iterable

from msgspec.structs import replace

from sizing.base.patterns import deferred
from sizing.base.values import Value
from sizing.core.build import pinned_to
from sizing.core.findings import Code, JobRejected, cannot_export
from sizing.core.fit.target import Target
from sizing.core.job import Job
from sizing.core.job.names import as_label
from sizing.core.job.redaction import masked_places
from sizing.core.size import size
from sizing.core.spark import keys
from sizing.formats import conversion
from sizing.formats.conversion_notes import notes_on, notes_on_sidecars
from sizing.formats.editing import edit_in_place, reading_of, settle, with_exact_gang
from sizing.formats.format import JSON, TEXT, YAML, FileType, Format, Written
from sizing.formats.reading import file_type_of, read_strictly
from sizing.formats.registry import REGISTRY
from sizing.formats.source import Source, Unreadable

# The format of whatever file the job came from.
SOURCE = "source"
# Two braces begin a template's tag, in YAML.
_JSON_START = deferred(r"[\ufeff\s]*(\[|\{(?![{%#]))")

FORMATS = {name: each for name, each in REGISTRY.items() if each.title}
FORMATS[SOURCE] = Format(name=SOURCE, title="The job's own file", file_type=TEXT)


class Export(Value):
    file_name: str
    media_type: str
    text: str
    not_carried: tuple[str, ...]
    notes: tuple[str, ...]
    # Whether it is the job's source with only the changes made.
    is_edit: bool


def export(
    job: Job,
    format_name: str,
    source: Source | None = None,
    original: Job | None = None,
    target: Target | None = None,
) -> Export:
    """Write a job as a file, or raise JobRejected.

    `original` is the job before its changes, and `target` the place whose defaults its pods get.
    """
    if place := next(masked_places(job.as_json()), None):
        message = f"{place} is masked, and an export never writes a mask."
        raise cannot_export(message, "Send its real value, or export the stored profile.", place)
    if target:
        job = pinned_to(job, target.defaults_for(job))
    file_type, own_name = FORMATS[format_name].file_type or YAML, ""
    try:
        if source and _is_own_format(source, job, format_name):
            written, is_edit, file_type = _edited(source, job), True, _file_type(source)
            own_name = source.path.replace("\\", "/").rpartition("/")[2]
        else:
            written, is_edit = _fresh(job, FORMATS[format_name], original), False
    except Unreadable as error:
        raise cannot_export(str(error), error.fix) from None
    stem = as_label(job.name or "") or "spark-job"
    name = own_name if "." in own_name else stem + file_type.ending
    notes = (*written.notes, *(() if target else notes_on_sidecars(job)))
    return Export(name, file_type.media_type, written.text, written.not_carried, notes, is_edit)


def own_format(source: Source, job: Job) -> str:
    """The name in FORMATS under which an export edits this source."""
    own = REGISTRY[reading_of(source, job).format]
    if own.is_whole_job:
        return "json" if _file_type(source) == JSON else "yaml"
    return own.name if own.title else SOURCE


def usual_format(job: Job, fallback: str) -> str:
    """That of the job's operator, if a fresh file can be written for it."""
    return job.operator if job.operator in FORMATS else fallback


def _file_type(source: Source) -> FileType:
    """What the job's own file is to an editor."""
    return file_type_of(source) or (JSON if _JSON_START.match(source.text) else YAML)


def _edited(source: Source, job: Job) -> Written:
    _refuse_errors(job, only_without_pods=True)
    reading = reading_of(source, job)
    job = REGISTRY[reading.format].restore(job, reading.job)
    never = [e.message for e in size(job).findings if e.code == Code.SCHEDULE_NEVER_RUNS]
    return replace(edit_in_place(source, job), notes=(*_cautions(job), *never))


def _is_own_format(source: Source, job: Job, format_name: str) -> bool:
    is_kind = FORMATS[format_name].is_kind(reading_of(source, job).job)
    return bool(is_kind) or format_name in (SOURCE, own_format(source, job))


def _refuse_errors(job: Job, *, only_without_pods: bool = False) -> None:
    result = size(job)
    errors = [each for each in result.findings if each.severity == "error"]
    if errors and not (only_without_pods and result.totals):
        raise JobRejected(*errors)


def _cautions(job: Job) -> Iterable[str]:
    return REGISTRY[job.operator].cautions(job) if job.operator else ()


def _fresh(job: Job, chosen: Format, original: Job | None) -> Written:
    if chosen.name == SOURCE:
        raise cannot_export("This job has no source file.", "Choose a format.")
    _refuse_errors(job, only_without_pods=True)
    if chosen.view:
        return Written(chosen.view(job, original or Job()))
    moved = with_exact_gang(conversion.for_format(chosen.as_kind(job), chosen))
    moved = chosen.restore(moved, moved)
    if chosen.operator:
        conversion.check_writable(moved, chosen)
    _refuse_errors(moved)
    written = chosen.write(moved) if chosen.write else _in_file(moved, chosen)
    gone = [
        name for name in ("submit", "server") if getattr(job, name) and not getattr(moved, name)
    ]
    kept = moved.declared.facts.container_causes
    unread = [
        name
        for name in job.declared.remarks.unread_fields
        if name.removeprefix("spec.") not in kept
    ]
    not_carried = (*written.not_carried, *gone, *unread)
    notes = (*written.notes, *chosen.notes(job), *notes_on(job, moved), *_cautions(job))
    return Written(_with_comments(written.text, not_carried, notes), not_carried, notes)


def _in_file(job: Job, chosen: Format) -> Written:
    made_up: list[str] = []
    if not job.operator and keys.APP_NAME in job.conf:
        conf = dict(job.conf)
        job = replace(job, name=conf.pop(keys.APP_NAME), conf=conf)
    if chosen.needs(job):
        job, made_up = conversion.with_placeholders(job, chosen)
        conversion.check_writable(job, chosen)
    assert chosen.blank
    source = Source("export", chosen.blank(job))
    written = settle(source, read_strictly(source)[0], job, is_fresh=True)
    _refuse_errors(read_strictly(Source("export", written.text))[0].job)
    notes = (f"Replace the placeholders: {', '.join(made_up)}.",) if made_up else ()
    return replace(written, notes=notes)


def _with_comments(text: str, not_carried: tuple[str, ...], notes: tuple[str, ...]) -> str:
    # A name may hold anything, and must neither end its comment nor pass for a template's tag.
    names = ", ".join(ascii(name)[1:-1].replace("{", "(") for name in not_carried)
    paragraphs = [*notes, *([f"Not carried over: {names}"] if names else [])]
    lines = [
        line for each in paragraphs for line in textwrap.wrap(each, 94, subsequent_indent="  ")
    ]
    comments = "".join(f"# {line.replace('sparkgauge:', 'sparkgauge ')}\n" for line in lines)
    shebang, newline, rest = text.partition("\n")
    return shebang + newline + comments + rest if text.startswith("#!") else comments + text

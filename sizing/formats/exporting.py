"""From a job to a file: its own source with the changes made, or a fresh one."""

import re
import textwrap
from collections.abc import Callable

from msgspec.structs import replace

from sizing.base.values import Value
from sizing.core.build import pinned_to
from sizing.core.findings import Code, JobRejected
from sizing.core.fit.target import Target
from sizing.core.job import Job, Operator
from sizing.core.job.names import as_label
from sizing.core.job.redaction import masked_places
from sizing.core.size import size
from sizing.core.spark import keys
from sizing.formats import (
    apache,
    conversion,
    flat,
    in_code,
    plain,
    pod_group,
    pod_templates,
    properties,
    spark_submit,
)
from sizing.formats.conversion_notes import notes_on, notes_on_sidecars
from sizing.formats.editing import (
    Written,
    cannot_export,
    edit_in_place,
    reading_of,
    settle,
    with_exact_gang,
)
from sizing.formats.kubeflow import application as kubeflow
from sizing.formats.kubeflow import connect
from sizing.formats.kubeflow import stored as stored_kubeflow
from sizing.formats.reading import read_strictly
from sizing.formats.source import Source, Unreadable
from sizing.formats.stackable import application as stackable
from sizing.formats.stackable import stored as stored_stackable

# The format of whatever file the job came from.
SOURCE = "source"
# Two braces begin a template's tag, in YAML.
_JSON_START = re.compile(r"[\ufeff\s]*(\[|\{(?![{%#]))")


class Format(Value, frozen=True):
    title: str
    ending: str
    media_type: str = "application/yaml"


FORMATS = {
    "kubeflow": Format("Kubeflow SparkApplication", ".yaml"),
    "kubeflow-scheduled": Format("Kubeflow ScheduledSparkApplication", ".yaml"),
    "kubeflow-connect": Format("Kubeflow SparkConnect", ".yaml"),
    "stackable": Format("Stackable SparkApplication", ".yaml"),
    "apache": Format("Apache operator SparkApplication", ".yaml"),
    "spark-submit": Format("spark-submit script", ".sh", "text/x-shellscript"),
    "properties": Format("spark-defaults.conf", ".conf", "text/plain"),
    "python": Format("Python dict", ".py", "text/x-python"),
    "changes": Format("Changed settings", ".txt", "text/plain"),
    "driver-template": Format("Driver pod template", "-driver-template.yaml"),
    "executor-template": Format("Executor pod template", "-executor-template.yaml"),
    "podgroup": Format("Volcano PodGroup", "-podgroup.yaml"),
    "json": Format("sparkgauge job as JSON", ".json", "application/json"),
    "yaml": Format("sparkgauge job as YAML", ".yaml"),
    SOURCE: Format("The job's own file", ".txt", "text/plain"),
}

_VIEWS: dict[str, Callable[[Job], str]] = {
    "driver-template": pod_templates.export_driver,
    "executor-template": pod_templates.export_executor,
    "podgroup": pod_group.export,
    "json": in_code.job_json,
    "yaml": in_code.job_yaml,
}
_OPERATORS: dict[str, Operator] = {
    "kubeflow": "kubeflow",
    "stackable": "stackable",
    "apache": "apache",
}


class Export(Value, frozen=True):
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
    chosen, own_name = FORMATS[format_name], ""
    try:
        if source and _is_own_format(source, job, format_name):
            written, is_edit, chosen = _edited(source, job), True, _real_format(source, job)
            own_name = source.path.replace("\\", "/").rpartition("/")[2]
        else:
            written, is_edit = _fresh(job, format_name, original), False
    except Unreadable as error:
        raise cannot_export(str(error), error.fix) from None
    stem = as_label(job.name or "") or "spark-job"
    file_name = own_name if "." in own_name else stem + chosen.ending
    notes = (*written.notes, *(() if target else notes_on_sidecars(job)))
    return Export(file_name, chosen.media_type, written.text, written.not_carried, notes, is_edit)


def own_format(source: Source, job: Job) -> str:
    """The name in FORMATS under which an export edits this source."""
    name = reading_of(source, job).format
    if name == plain.JOB:
        return _syntax_of(source)
    return name if name in FORMATS else SOURCE


def _syntax_of(source: Source) -> str:
    return "json" if _JSON_START.match(source.text) else "yaml"


def _real_format(source: Source, job: Job) -> Format:
    """What the job's own file is to an editor: a script, properties, YAML or JSON."""
    name = reading_of(source, job).format
    is_text = name in (spark_submit.FORMAT, properties.FORMAT)
    return FORMATS[name if is_text else _syntax_of(source)]


def _edited(source: Source, job: Job) -> Written:
    _refuse_errors(job, only_without_pods=True)
    reading = reading_of(source, job)
    if reading.format == "stackable":
        job = stored_stackable.as_read(job, reading.job)
    elif reading.format == "kubeflow":
        job = connect.with_identity_in_templates(stored_kubeflow.as_read(job, reading.job))
    never = [e.message for e in size(job).findings if e.code == Code.SCHEDULE_NEVER_RUNS]
    return replace(edit_in_place(source, job), notes=(*_cautions(job), *never))


def _is_own_format(source: Source, job: Job, format_name: str) -> bool:
    stated = reading_of(source, job).job
    kinds = {"kubeflow-connect": stated.server, "kubeflow-scheduled": stated.declared.schedule}
    return bool(kinds.get(format_name)) or format_name in (SOURCE, own_format(source, job))


def _refuse_errors(job: Job, *, only_without_pods: bool = False) -> None:
    result = size(job)
    errors = [each for each in result.findings if each.severity == "error"]
    if errors and not (only_without_pods and result.totals):
        raise JobRejected(*errors)


def _cautions(job: Job) -> tuple[str, ...]:
    """Once it is written out, the overhead that Stackable's factor of 0 leaves looks chosen."""
    findings = size(job).findings if job.operator == "stackable" else ()
    thin = (each for each in findings if each.code == Code.OVERHEAD_BELOW_DEFAULT)
    return tuple(f"{each.message} {each.fix}" for each in thin)


def _fresh(job: Job, format_name: str, original: Job | None) -> Written:
    if format_name == SOURCE:
        raise cannot_export("This job has no source file.", "Choose a format.")
    _refuse_errors(job, only_without_pods=True)
    if format_name in _VIEWS:
        return Written(_VIEWS[format_name](job))
    if format_name == "changes":
        return Written(in_code.changed_settings(original or Job(), job))
    operator = _OPERATORS.get(format_name.partition("-")[0])
    moved = with_exact_gang(conversion.for_operator(_as_kind(job, format_name), operator))
    moved = connect.with_identity_in_templates(moved)
    if operator:
        conversion.check_writable(moved)
    _refuse_errors(moved)
    written = _in_python(moved) if format_name == "python" else _in_file(moved, format_name)
    gone = [
        name for name in ("submit", "server") if getattr(job, name) and not getattr(moved, name)
    ]
    kept = moved.declared.container_causes
    unread = [name for name in job.declared.unread_fields if name.removeprefix("spec.") not in kept]
    not_carried = (*written.not_carried, *gone, *unread)
    notes = (*written.notes, *notes_on(job, moved, format_name), *_cautions(job))
    return Written(_with_comments(written.text, not_carried, notes), not_carried, notes)


def _as_kind(job: Job, format_name: str) -> Job:
    if format_name == "kubeflow-scheduled" and not job.declared.schedule:
        raise cannot_export("The job has no schedule.", "Give its profile a schedule.")
    return connect.as_server(job) if format_name == "kubeflow-connect" else job


def _in_python(job: Job) -> Written:
    fields = [flat.name_of(key) for key in flat.flatten(job) if not isinstance(key, str)]
    lost = tuple(name for name in fields if name not in ("language", "spark_version"))
    return Written(in_code.python_dict(job), lost)


def _in_file(job: Job, format_name: str) -> Written:
    made_up: list[str] = []
    if not job.operator and keys.APP_NAME in job.conf:
        conf = dict(job.conf)
        job = replace(job, name=conf.pop(keys.APP_NAME), conf=conf)
    if format_name == properties.FORMAT:
        text = properties.blank(job)
    else:
        job, made_up = conversion.with_placeholders(job)
        conversion.check_writable(job)
        if format_name == spark_submit.FORMAT:
            job = spark_submit.with_template_files(job)
        text = connect.blank() if job.server else _BLANKS[job.operator](job)
    source = Source("export", text)
    written = settle(source, read_strictly(source)[0], job, is_fresh=True)
    _refuse_errors(read_strictly(Source("export", written.text))[0].job)
    notes = (f"Replace the placeholders: {', '.join(made_up)}.",) if made_up else ()
    return replace(written, notes=notes)


_BLANKS: dict[Operator | None, Callable[[Job], str]] = {
    "kubeflow": kubeflow.blank,
    "stackable": stackable.blank,
    "apache": apache.blank,
    None: spark_submit.blank,
}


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

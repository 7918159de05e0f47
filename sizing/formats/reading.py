"""From a file to the jobs in it. Formats are told by content, never by a file's name."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from msgspec.structs import replace

from sizing.base.values import Json, Value, quoted
from sizing.core.job.placeholders import PLACEHOLDER, how_to_fill
from sizing.formats import apache, kubeflow, plain, pod_group, properties, spark_submit, stackable
from sizing.formats.kubeflow import application as kubeflow_application
from sizing.formats.kubeflow import connect
from sizing.formats.manifest import Manifest
from sizing.formats.sheet import Reading
from sizing.formats.source import FindFile, Source, Unreadable
from sizing.formats.stackable import application as stackable_application
from sizing.formats.syntax.languages import PROGRAM, is_other_program, is_script
from sizing.formats.syntax.pasted import code_in
from sizing.formats.syntax.yaml.jinja import has_chart_tags, has_go_blocks, without_comments
from sizing.formats.syntax.yaml.tree import Document, Path, is_plain_yaml, parse

MAX_JOBS_PER_FILE = 1000

_READERS = {
    (kubeflow.GROUP, kubeflow_application.KIND): kubeflow_application.read,
    (kubeflow.GROUP, kubeflow_application.SCHEDULED_KIND): kubeflow_application.read,
    (kubeflow.GROUP, connect.KIND): connect.read,
    (stackable.GROUP, "SparkApplication"): stackable_application.read,
    (apache.GROUP, "SparkApplication"): apache.read,
}
_GROUPS = sorted({group for group, _ in _READERS})
_KINDS = sorted({kind for _, kind in _READERS})
_OTHER_KINDS = ("SparkApplicationTemplate", "SparkConnectServer")
_ABOUT_SPARK = re.compile(
    r"kind\W+(Scheduled)?Spark(Application|Connect)\b|pod_memory"
    r"|spark\.(executor|driver)\.[\w.]++[\"']?:[\s\"]"
)
_CHART_SOURCE = re.compile(r"^# Source: (\S[^\r\n]*)", re.MULTILINE)


class Contents(Value, frozen=True):
    """`source` has gained the other files that were read, so that it can be read again alone."""

    source: Source
    readings: list[Reading]
    # Jobs that could not be read, each with the line of its trouble.
    failures: list[Unreadable]
    is_chart_template: bool = False


def is_about_spark(text: str) -> bool:
    text = text.replace("\0", "")
    if is_other_program(text):
        return False
    if any(is_script(code) and PROGRAM.search(code) for code in code_in(text)):
        return True
    return bool(_ABOUT_SPARK.search(text)) or properties.is_properties(text)


def read_source(
    source: Source, find_file: FindFile | None = None, *, is_named: bool = True
) -> Contents:
    """A file that was not named, but met in a folder, may be broken unless it is about Spark."""
    found: dict[str, str] = {}

    def find(name: str) -> str | None:
        text = source.options.files.get(name) or (find_file(name) if find_file else None)
        found.update({} if text is None else {name: text})
        return text

    readings: list[Reading] = []
    failures: list[Unreadable] = []
    try:
        for count, outcome in enumerate(_outcomes(source, find, is_named), 1):
            if count > MAX_JOBS_PER_FILE:
                raise Unreadable(f"The file has more than {MAX_JOBS_PER_FILE:,} jobs.", "Split it.")
            if isinstance(outcome, Unreadable):
                failures.append(outcome)
            else:
                readings.append(_numbered(outcome, len(readings)))
    except _ChartTemplate:
        return Contents(source, [], [], is_chart_template=True)
    except Unreadable as error:
        return Contents(source, [], [error] if is_named or is_about_spark(source.text) else [])
    whole = replace(source, options=replace(source.options, files=found)) if found else source
    return Contents(whole, readings, failures)


def read_strictly(source: Source) -> list[Reading]:
    contents = read_source(source)
    if contents.failures:
        raise contents.failures[0]
    if not contents.readings:
        raise no_job(is_chart_template=contents.is_chart_template)
    return contents.readings


def no_job(*, is_chart_template: bool) -> Unreadable:
    if is_chart_template:
        return Unreadable(
            "This is a raw chart template, which has no sizes until it is rendered.",
            "Give what `helm template` prints for its chart, with your values.",
        )
    return Unreadable(
        "No Spark job was found.",
        "Give a SparkApplication, a spark-submit command, spark-defaults.conf, or a job as JSON.",
    )


class _ChartTemplate(Exception):
    pass


def _numbered(reading: Reading, index: int) -> Reading:
    if index == reading.job.declared.source_index:
        return reading
    declared = replace(reading.job.declared, source_index=index)
    return replace(reading, job=replace(reading.job, declared=declared))


def _outcomes(source: Source, find: FindFile, is_named: bool) -> Iterator[Reading | Unreadable]:
    text = source.text
    if "\0" in text:
        message = "The file is not text, or is UTF-16 that is damaged or has no byte-order mark."
        raise Unreadable(message, "Save it as UTF-8.", text.count("\n", 0, text.index("\0")) + 1)
    if not is_other_program(text):
        for code in code_in(text):
            yield from _outcomes_of_code(source, code, find, is_named)


def _outcomes_of_code(
    source: Source, code: str, find: FindFile, is_named: bool
) -> Iterator[Reading | Unreadable]:
    if is_script(code):
        yield from spark_submit.read(source, code, find)
    elif has_chart_tags(without_comments(code)) and not _CHART_SOURCE.search(code):
        raise _ChartTemplate
    elif properties.is_properties(code):
        yield from properties.read(source, code, find, is_named)
    elif has_go_blocks(code) and not is_plain_yaml(code):
        raise _ChartTemplate
    else:
        yield from _yaml_outcomes(source, code, is_named)


def _manifests(source: Source, text: str) -> Iterator[tuple[Manifest, tuple[str, int] | None]]:
    """Each object, with the origin that Helm wrote above its document."""
    previous_end = 0
    for document in parse(text):
        root, origin = document.root, None
        if comment := _CHART_SOURCE.search(text, previous_end, root.start):
            origin = comment[1].rstrip(), root.line - text.count("\n", comment.start(), root.start)
        previous_end = root.end
        yield from ((each, origin) for each in _objects(source, document, (), root.data()))


def _yaml_outcomes(source: Source, code: str, is_named: bool) -> Iterator[Reading | Unreadable]:
    found = list(_manifests(source, code))
    groups = {
        str(each.peek(("metadata", "name"))): each
        for each, _ in found
        if _type_of(each.data) == (pod_group.GROUP, pod_group.KIND)
    }
    for manifest, origin in found:
        try:
            if reading := _read_object(manifest, is_named):
                reading = pod_group.joined(reading, groups) if groups else reading
                yield replace(reading, chart_origin=origin) if origin else reading
        except Unreadable as error:
            yield error


def _objects(source: Source, document: Document, path: Path, data: object) -> Iterator[Manifest]:
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _objects(source, document, (*path, index), item)
    elif isinstance(data, dict) and str(data.get("kind")).endswith("List"):
        yield from _objects(source, document, (*path, "items"), data.get("items"))
    elif isinstance(data, dict):
        yield Manifest(source, document, path, data)


def _type_of(data: Json) -> tuple[str, str]:
    return str(data.get("apiVersion", "")).partition("/")[0], str(data.get("kind", ""))


def _read_object(manifest: Manifest, is_named: bool) -> Reading | None:
    group, kind = _type_of(manifest.data)
    if reader := _READERS.get((group, kind)):
        return reader(manifest)
    placeholder = PLACEHOLDER.search(f"{group} {kind}")
    if placeholder and (kind in _KINDS or group in _GROUPS):
        message = f"The placeholder {placeholder[0]} hides what kind of object this is."
        raise Unreadable(message, how_to_fill(placeholder), manifest.sheet.line)
    for first, second in (
        manifest.document.repeats if kind not in _KINDS and not manifest.root else ()
    ):
        if first.text == "kind" and _ABOUT_SPARK.match(manifest.source.text, first.start):
            message = f"This {kind} replaces the job above it, as no --- stands between them."
            raise Unreadable(message, "Put a line of --- between the two.", second.line)
    if kind in _KINDS:
        message = f"No known operator has a {kind} with the apiVersion {quoted(group)}."
        fix = f"Write one of {', '.join(_GROUPS)}, with its version."
        raise Unreadable(message, fix, manifest.place(("apiVersion",)).line)
    if group in _GROUPS and kind not in _OTHER_KINDS:
        for nearest in get_close_matches(kind[:60] or "SparkApplication", _KINDS, 1, 0.8):
            message = f"{group} has no kind {quoted(kind)}."
            raise Unreadable(message, f"Write kind: {nearest}.", manifest.place(("kind",)).line)
    return None if "apiVersion" in manifest.data else plain.read(manifest, is_named)

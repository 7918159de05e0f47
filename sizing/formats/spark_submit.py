"""spark-submit commands in shell scripts. Flags beat --conf, whatever their order."""

import re
import shlex
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from sizing.core import keys
from sizing.core.job import ROLES, Job, language_of_file
from sizing.core.names import as_label
from sizing.core.values import quoted
from sizing.formats import flat
from sizing.formats.directive import directive_for, find_directive, state_directive
from sizing.formats.pod_templates import pod_file, read_named_files
from sizing.formats.properties import settings_in
from sizing.formats.sheet import Place, Reading, Sheet
from sizing.formats.shell.commands import Script
from sizing.formats.shell.submit_call import (
    CONF_FLAGS,
    FILE_FLAGS,
    FLAGS,
    UNREAD_FLAGS,
    Call,
    Option,
    calls_in,
    late_options,
)
from sizing.formats.shell.submit_edits import rewrite
from sizing.formats.source import (
    MAX_FILE_BYTES,
    FindFile,
    Source,
    Unreadable,
    check_script_size,
)
from sizing.formats.yamltext import render
from sizing.formats.yamltext.jinja import without_comments

FORMAT = "spark-submit"
PROGRAM = re.compile(r"spark[23]?-submit|SPARK_SUBMIT")

_HERE_DOCUMENT = re.compile(r"<<-? ?['\"]?\w")
_YAML_LINE = re.compile(r"(?m)^\ufeff?(?:\{\s*+\"|\[\s*+\{|(?:- +)?\"?[\w.-]++\"?:(?:\s|$))")


def is_script(text: str) -> bool:
    if text.lstrip("\ufeff").startswith("#!"):
        return bool(re.match(r"\ufeff?#![^\n]*sh\b", text))
    # A here-document may hold YAML, such as a pod template.
    if not PROGRAM.search(text) or _YAML_LINE.search(_HERE_DOCUMENT.split(text, 1)[0]):
        return False
    return PROGRAM.search(without_comments(text)) is not None


def read(source: Source, find_file: FindFile) -> Iterator[Reading]:
    if not PROGRAM.search(source.text):
        return
    check_script_size(source.text)
    script, directive = Script(source.text, source.options.variables), find_directive(source.text)
    found_chars = 0

    def find(name: str) -> str | None:
        nonlocal found_chars
        text = script.written_files.get(name.removeprefix("file://")) or find_file(name)
        found_chars += len(text or "")
        if found_chars > MAX_FILE_BYTES:  # Each command reads them anew.
            message = f"The files that its commands name come to over {MAX_FILE_BYTES >> 20} MiB."
            raise Unreadable(message, "Split the script.")
        return text

    for call in calls_in(script.commands):
        yield _read_call(source, script, call, directive, find)


def _read_call(
    source: Source, script: Script, call: Call, directive: tuple[str, int], find_file: FindFile
) -> Reading:
    flags, options = {each.flag for each in call.options}, source.options
    if "--properties-file" in flags and "--load-spark-defaults" not in flags:
        options = replace(options, defaults={})
    sheet = Sheet(options, call.program.line)
    state_directive(sheet, directive)
    for option in sorted(call.options, key=lambda o: (o.flag not in FILE_FLAGS, o.flag in FLAGS)):
        _state_option(sheet, option, find_file)
    if call.rest:
        main, *arguments = call.rest
        sheet.state(flat.MAIN_FILE, main.text, Place("the main file", main.line, (main,)))
        sheet.state(flat.ARGUMENTS, [word.text for word in arguments])
        if language := language_of_file(main.text):
            sheet.state(flat.LANGUAGE, language)
        elif main.is_unknown and not _tells_language(sheet):
            place = Place(f"The main file {quoted(main.text)}", main.line)
            sheet.remark("unresolved", place, "a language that cannot be seen (give --language)")
    _remark_on_options(sheet, script, call)
    sheet.declared["unread_fields"] = sorted(flags & set(UNREAD_FLAGS))
    read_named_files(sheet, find_file)
    job = sheet.job(deploy_mode="client")
    return Reading(FORMAT, job, sheet, partial(rewrite, source.text, call, sheet))


def _remark_on_options(sheet: Sheet, script: Script, call: Call) -> None:
    for word in call.strays:
        place = Place(quoted(word.text.partition("=")[0]), word.line)
        if word.is_unknown:
            sheet.remark("unresolved", place, "options that cannot be seen")
        else:
            sheet.remark("refused", place, "spark-submit has no such option, or it lacks its value")
    for option in call.options:
        word = option.words[-1]
        if option.key in keys.SIZING_KEYS and (doubt := script.doubt(call.command, word)):
            sheet.remark("unresolved", Place(_name_of(option), word.line), doubt)
    for option in late_options(call):
        if option.key in keys.SIZING_KEYS:
            reason = "it follows the main file, so it is an argument of the application"
            sheet.remark("misplaced", Place(_name_of(option), option.words[0].line), reason)


def _name_of(option: Option) -> str:
    return f"--conf {option.key}" if option.flag in CONF_FLAGS else option.flag


def _tells_language(sheet: Sheet) -> bool:
    return bool(sheet.options.language or sheet.values.keys() & {flat.LANGUAGE, flat.MAIN_CLASS})


def _state_option(sheet: Sheet, option: Option, find_file: FindFile) -> None:
    place = Place(_name_of(option), option.words[-1].line, option.words)
    if option.flag in FLAGS:
        sheet.state(FLAGS[option.flag], option.value, place)
    elif option.flag in FILE_FLAGS:
        if (text := find_file(option.value)) is None:
            sheet.remark("unresolved", place, f"the file {quoted(option.value)}")
        for key, value in settings_in(text or "").items():
            sheet.state(flat.NAME if key == keys.APP_NAME else key, value)
            sheet.landmarks.setdefault(key, place.line)
    elif option.flag in CONF_FLAGS:
        key, equals, value = option.value.partition("=")
        if key and equals:
            sheet.landmarks.pop(key, None)
            sheet.state(flat.NAME if key == keys.APP_NAME else key, value, place)
        elif option.words[-1].is_unknown:
            sheet.remark("unresolved", place, "a setting that cannot be seen")
        else:
            reason = "spark-submit wants KEY=VALUE, with no blank around the ="
            sheet.remark("refused", place, reason)


def with_template_files(job: Job) -> Job:
    stem, conf = as_label(job.name or "") or "spark", dict(job.conf)
    for role in ROLES:
        if job.role(role).template is not None:
            conf[keys.KEYS[role].template_file] = f"{stem}-{role}-template.yaml"
    return replace(job, conf=conf)


def blank(job: Job) -> str:
    lines = ["#!/bin/sh", directive_for(job), "set -e", ""]
    for role in ROLES:
        if (template := job.role(role).template) is not None:
            name = job.conf[keys.KEYS[role].template_file]
            pod = render.dump(pod_file(role, template))
            lines.append(f"cat > {name} <<'TEMPLATE'\n{pod}TEMPLATE\n")
    words = [job.app.main_file or "", *job.app.arguments]
    lines += ["spark-submit \\", f"  --master {shlex.quote(job.conf[keys.MASTER])} \\"]
    return "\n".join([*lines, f"  {shlex.join(words)}\n"])

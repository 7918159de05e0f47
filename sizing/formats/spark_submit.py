"""spark-submit commands in shell scripts. Flags beat --conf, whatever their order."""

import re
import shlex
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from sizing.core import keys
from sizing.core.job import ROLES, Job, language_of_file
from sizing.core.names import as_label
from sizing.core.values import Value, quoted
from sizing.formats import flat
from sizing.formats.directive import directive_for, directive_splices, read_directive
from sizing.formats.flat import Key
from sizing.formats.pod_templates import pod_file, read_named_files
from sizing.formats.properties import settings_in
from sizing.formats.sheet import Edit, Place, Reading, Sheet
from sizing.formats.shell.commands import Command, Script
from sizing.formats.shell.variables import Word
from sizing.formats.source import FindFile, Source, Splice, Unreadable, newline_of, spliced
from sizing.formats.yamltext import render

FORMAT = "spark-submit"
PROGRAM = re.compile(r"spark[23]?-submit|SPARK_SUBMIT")

_PROGRAM_WORD = re.compile(r"(?:.*/)?spark[23]?-submit(?:\.sh)?|\$\{?SPARK_SUBMIT(?:_BIN|_CMD)?\}?")
# Commands that mention a program without running it.
_MENTIONERS = frozenset({"echo", "printf", "which", "type", "test", "[", "[[", "ls", "ln", "chmod"})
_MENTIONERS |= {"cp", "mv", "grep", "pgrep", "pkill", "command", "hash", "man", "cat", "log"}
_FLAGS: dict[str, Key] = {
    "--master": keys.MASTER,
    "--deploy-mode": keys.DEPLOY_MODE,
    "--name": flat.NAME,
    "--class": flat.MAIN_CLASS,
    "--driver-memory": keys.DRIVER.heap,
    "--driver-cores": keys.DRIVER.cores,
    "--executor-memory": keys.EXECUTOR.heap,
    "--executor-cores": keys.EXECUTOR.cores,
    "--num-executors": keys.INSTANCES,
    "--total-executor-cores": "spark.cores.max",
    "--driver-java-options": "spark.driver.extraJavaOptions",
    "--driver-class-path": "spark.driver.extraClassPath",
    "--driver-library-path": "spark.driver.extraLibraryPath",
    "--jars": "spark.jars",
    "--packages": "spark.jars.packages",
    "--exclude-packages": "spark.jars.excludes",
    "--repositories": "spark.jars.repositories",
    "--py-files": "spark.submit.pyFiles",
    "--files": "spark.files",
    "--archives": "spark.archives",
    "--queue": "spark.yarn.queue",
    "--principal": "spark.kerberos.principal",
    "--keytab": "spark.kerberos.keytab",
}
_NEW_FLAGS: dict[Key, str] = {
    _FLAGS[f]: f for f in ("--master", "--deploy-mode", "--name", "--class")
}
_CONF_FLAGS = ("--conf", "-c")
_FILE_FLAGS = ("--properties-file", "--extra-properties-file")
_UNREAD_FLAGS = ("--proxy-user", "--remote")
_SWITCHES = ("--verbose", "-v", "--supervise", "--load-spark-defaults")
_NO_JOB_FLAGS = ("--version", "--help", "-h", "--kill", "--status")
_OPTIONS = {*_FLAGS, *_CONF_FLAGS, *_FILE_FLAGS, *_UNREAD_FLAGS}


class _Option(Value, frozen=True):
    flag: str
    value: str
    words: tuple[Word, ...]


class _Call(Value, frozen=True):
    program: Word
    options: list[_Option]
    # The main file and its arguments.
    rest: list[Word]
    # Words among the options that are neither known nor understood.
    strays: list[Word]


def is_script(text: str) -> bool:
    if text.lstrip("\ufeff").startswith("#!"):
        return bool(re.match(r"\ufeff?#![^\n]*sh\b", text))
    is_yaml = re.search(r"(?m)^\ufeff?(?:\{\s*\"|\[\s*\{|(?:- +)?\"?[\w.-]+\"?:(?:\s|$))", text)
    return not is_yaml and PROGRAM.search(re.sub(r"(?m)^\s*#.*", "", text)) is not None


def read(source: Source, find_file: FindFile) -> Iterator[Reading]:
    if not PROGRAM.search(source.text):
        return
    script = Script(source.text, source.options.variables)

    def find(name: str) -> str | None:
        return script.written_files.get(name.removeprefix("file://")) or find_file(name)

    for command, following in zip(script.commands, [*script.commands[1:], None], strict=False):
        if call := _call(command):
            _check_continuation(command, following, call)
            yield _read_call(source, call, find)


def _call(command: Command) -> _Call | None:
    words = command.words
    at = next((at for at, word in enumerate(words) if _PROGRAM_WORD.fullmatch(word.text)), None)
    if at is None or words[0].text in _MENTIONERS or at + 1 == len(words):
        return None
    call, rest = _Call(words[at], [], [], []), words[:at:-1]
    while rest:
        word = rest.pop()
        flag, equals, value = word.text.partition("=")
        if flag in _NO_JOB_FLAGS:
            return None
        if flag in _OPTIONS and (equals or rest):
            used = (word,) if equals else (word, rest.pop())
            call.options.append(_Option(flag, value if equals else used[1].text, used))
        elif word.text in _SWITCHES:
            call.options.append(_Option(word.text, "", (word,)))
        elif word.text.startswith("-") or (word.is_unknown and _may_be_options(word, rest)):
            call.strays.append(word)
        else:
            return replace(call, rest=[word, *reversed(rest)])
    return call


def _may_be_options(word: Word, later: list[Word]) -> bool:
    """An unknown word is the main file, unless it looks like a list or a main file follows."""
    if re.search(r"(?i)[@*]|opt|conf|extra|flags", word.text):
        return True
    return bool(later) and (later[-1].text in _OPTIONS or bool(language_of_file(later[-1].text)))


def _check_continuation(command: Command, following: Command | None, call: _Call) -> None:
    if command.broken_line:
        message = "A blank follows the backslash, so the command ends on this line."
        raise Unreadable(
            message, "Make the backslash the line's last character.", command.broken_line
        )
    if following and following.words[0].text.partition("=")[0] in _OPTIONS:
        message = (
            f"{following.words[0].text.partition('=')[0]} is cut off from the command above it."
        )
        fix = (
            "End every line of the command with a backslash, with no comment or empty line between."
        )
        raise Unreadable(message, fix, following.words[0].line)
    if call.rest and re.match(r"[\u2010-\u2015\u2212\xa0]", call.rest[0].text):
        message = "This option starts with a typographic dash or space."
        raise Unreadable(message, "Type it again, with two hyphens.", call.rest[0].line)


def _read_call(source: Source, call: _Call, find_file: FindFile) -> Reading:
    flags, options = {each.flag for each in call.options}, source.options
    if "--properties-file" in flags and "--load-spark-defaults" not in flags:
        options = replace(options, defaults={})
    sheet = Sheet(options, call.program.line)
    read_directive(sheet, source.text)
    for option in sorted(call.options, key=lambda o: (o.flag not in _FILE_FLAGS, o.flag in _FLAGS)):
        _state_option(sheet, option, find_file)
    if call.rest:
        main, *arguments = call.rest
        sheet.state(flat.MAIN_FILE, main.text, Place("the main file", main.line, (main,)))
        sheet.state(flat.ARGUMENTS, [word.text for word in arguments])
        if language := language_of_file(main.text):
            sheet.state(flat.LANGUAGE, language)
    for word in call.strays:
        place = Place(quoted(word.text.partition("=")[0]), word.line)
        if word.is_unknown:
            sheet.remark("unresolved", place, "options that cannot be seen")
        else:
            sheet.remark("refused", place, "spark-submit has no such option, or it lacks its value")
    sheet.declared["unread_fields"] = sorted(flags & set(_UNREAD_FLAGS))
    read_named_files(sheet, find_file)
    job = sheet.job(deploy_mode="client")
    return Reading(FORMAT, job, sheet, partial(_rewrite, source.text, call, sheet))


def _state_option(sheet: Sheet, option: _Option, find_file: FindFile) -> None:
    place = Place(option.flag, option.words[-1].line, option.words)
    if option.flag in _FLAGS:
        sheet.state(_FLAGS[option.flag], option.value, place)
    elif option.flag in _FILE_FLAGS:
        if (text := find_file(option.value)) is None:
            sheet.remark("unresolved", place, f"the file {quoted(option.value)}")
        for key, value in settings_in(text or "").items():
            sheet.state(flat.NAME if key == keys.APP_NAME else key, value)
            sheet.landmarks.setdefault(key, place.line)
    elif option.flag in _CONF_FLAGS:
        key, equals, value = option.value.partition("=")
        place = replace(place, name=f"--conf {key}")
        if key and equals:
            sheet.landmarks.pop(key, None)
            sheet.state(flat.NAME if key == keys.APP_NAME else key, value, place)
        elif option.words[-1].is_unknown:
            sheet.remark("unresolved", place, "a setting that cannot be seen")
        else:
            sheet.remark(
                "refused", place, "spark-submit wants KEY=VALUE, with no blank around the ="
            )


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
            lines += [
                f"cat > {name} <<'TEMPLATE'",
                render.dump(pod_file(role, template)) + "TEMPLATE",
                "",
            ]
    words = [job.app.main_file or "", *job.app.arguments]
    lines += ["spark-submit \\", f"  --master {shlex.quote(job.conf[keys.MASTER])} \\"]
    return "\n".join([*lines, f"  {shlex.join(words)}\n"])


def _rewrite(text: str, call: _Call, sheet: Sheet, edit: Edit) -> str:
    splices, added = directive_splices(text, edit), []
    splices += [splice for place in edit.stale for splice in _removal(text, place.handle)]
    for key, value in edit.settings.items():
        stated = [place.handle for place in sheet.places(key) if place.handle]
        if key == flat.ARGUMENTS:
            splices += _argument_splices(call, value or [])
        elif value is None:
            splices += [splice for words in stated for splice in _removal(text, words)]
        elif stated and stated[-1][-1].span:
            splices.append(_replacement(text, stated[-1], value))
        elif option := _new_option(key, value, stated):
            added.append(option)
    if added and (position := _end_of_options(text, call)):
        splices.append(
            Splice(position, position, "".join(_gap(text, call) + each for each in added))
        )
    return spliced(text, splices)


def _new_option(key: Key, value: str, stated: list[tuple[Word, ...]]) -> str | None:
    """A flag that came from a variable is beaten only by the same flag again."""
    flag = stated[-1][0].text.partition("=")[0] if stated else _NEW_FLAGS.get(key)
    if flag in _FLAGS:
        return f"{flag} {shlex.quote(value)}"
    if isinstance(key, str) and "=" not in key:
        return f"--conf {shlex.quote(f'{key}={value}')}"
    return None


def _replacement(text: str, words: tuple[Word, ...], value: str) -> Splice:
    word = words[-1]
    assert word.span
    is_joined = len(words) == 1 and word.text.startswith("-")
    equal_signs = is_joined + (words[0].text.partition("=")[0] in _CONF_FLAGS)
    lead = "".join(part + "=" for part in word.text.split("=")[:equal_signs])
    start, end = word.span
    if text.startswith(lead, start):
        start, lead = start + len(lead), ""
    quote = text[start : start + 1]
    if quote in ("'", '"') and not re.search(r"[\\$`!'\"]", lead + value):
        return Splice(start, end, quote + lead + value + quote)
    return Splice(start, end, shlex.quote(lead + value))


def _removal(text: str, words: tuple[Word, ...]) -> list[Splice]:
    first, last = words[0].span, words[-1].span
    if not (first and last) or text[first[1] : last[0]].strip(" \t\r\n\\"):
        return []
    before = text[: first[0]].rstrip(" \t")
    if before.endswith("\n") and not re.search(r"\\\r?\n\Z", before[-3:]):  # in an array
        alone = re.match(r"[ \t]*\r?\n", text[last[1] : last[1] + 100])
        return (
            [Splice(len(before), last[1] + alone.end())] if alone else [Splice(first[0], last[1])]
        )
    return [Splice(len(re.sub(r"[ \t]*\\\r?\n\Z", "", before)), last[1])]


def _argument_splices(call: _Call, arguments: list[str]) -> list[Splice]:
    if not call.rest or not (main := call.rest[0].span) or not (last := call.rest[-1].span):
        return []
    if [word.text for word in call.rest[1:]] == arguments:
        return []
    return [Splice(main[1], last[1], "".join(f" {shlex.quote(each)}" for each in arguments))]


def _end_of_options(text: str, call: _Call) -> int | None:
    """In the command itself: its options may stand in an array that others share."""
    assert call.program.span
    if call.rest:
        main = call.rest[0].span
        if not main or main[0] < call.program.span[1]:
            return None
        return (
            len(re.sub(r"(?:[ \t]|\\\r?\n)+\Z", "", text[call.program.span[1] : main[0]]))
            + call.program.span[1]
        )
    spans = [word.span for option in call.options for word in option.words if word.span]
    return max(span[1] for span in (call.program.span, *spans))


def _gap(text: str, call: _Call) -> str:
    assert call.program.span
    indent = re.match(r"[^\n]*\\\r?\n([ \t]*)", text[call.program.span[1] :])
    return f" \\{newline_of(text)}{indent[1]}" if indent else " "

"""Edits to one spark-submit command, which leave the rest of its script alone."""

import re
import shlex

from sizing.formats import flat
from sizing.formats.directive import directive_splices
from sizing.formats.flat import Key
from sizing.formats.sheet import Edit, Sheet
from sizing.formats.shell.submit_call import CONF_FLAGS, FLAGS, Call
from sizing.formats.shell.variables import Word
from sizing.formats.source import Splice, newline_of, spliced

_GAPS = (" ", "\t", "\\\n", "\\\r\n")
_NEW_FLAGS = {FLAGS[flag]: flag for flag in ("--master", "--deploy-mode", "--name", "--class")}


def rewrite(text: str, call: Call, sheet: Sheet, edit: Edit) -> str:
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
        gap = _gap(text, call)
        splices.append(Splice(position, position, gap + gap.join(added)))
    return spliced(text, splices)


def _new_option(key: Key, value: str, stated: list[tuple[Word, ...]]) -> str | None:
    """A flag that came from a variable is beaten only by the same flag again."""
    flag = stated[-1][0].text.partition("=")[0] if stated else _NEW_FLAGS.get(key)
    if flag in FLAGS:
        return f"{flag} {shlex.quote(value)}"
    if isinstance(key, str) and "=" not in key:
        return f"--conf {shlex.quote(f'{key}={value}')}"
    return None


def _replacement(text: str, words: tuple[Word, ...], value: str) -> Splice:
    word = words[-1]
    assert word.span
    is_joined = len(words) == 1 and word.text.startswith("-")
    equal_signs = is_joined + (words[0].text.partition("=")[0] in CONF_FLAGS)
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
        return [Splice(len(before), last[1] + alone.end()) if alone else Splice(first[0], last[1])]
    return [Splice(_start_of_gap(text, first[0]), last[1])]


def _start_of_gap(text: str, position: int) -> int:
    """Back over blanks and continued lines."""
    while gap := next((each for each in _GAPS if text.endswith(each, 0, position)), None):
        position -= len(gap)
    return position


def _argument_splices(call: Call, arguments: list[str]) -> list[Splice]:
    if not call.rest or not (main := call.rest[0].span) or not (last := call.rest[-1].span):
        return []
    if [word.text for word in call.rest[1:]] == arguments:
        return []
    return [Splice(main[1], last[1], "".join(f" {shlex.quote(each)}" for each in arguments))]


def _end_of_options(text: str, call: Call) -> int | None:
    """In the command itself: its options may stand in an array that others share."""
    if not call.program.span:
        return None
    if call.rest:
        main = call.rest[0].span
        if not main or main[0] < call.program.span[1]:
            return None
        return _start_of_gap(text, main[0])
    spans = [word.span for option in call.options for word in option.words if word.span]
    return max(span[1] for span in (call.program.span, *spans))


def _gap(text: str, call: Call) -> str:
    assert call.program.span
    indent = re.match(r"[^\n]*\\\r?\n([ \t]*)", text[call.program.span[1] :])
    return f" \\{newline_of(text)}{indent[1]}" if indent else " "

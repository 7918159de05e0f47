"""Edits to one spark-submit command, which leave the rest of its script alone."""

import re
from functools import cached_property

from sizing.base.patterns import deferred
from sizing.formats import flat
from sizing.formats.builder import SettingsBuilder
from sizing.formats.directive import directive_splices
from sizing.formats.excerpt import Excerpt, Piece
from sizing.formats.flat import Key
from sizing.formats.found_job import Edit
from sizing.formats.source import Splice, newline_of, spliced
from sizing.formats.syntax.shell.dialects import Dialect
from sizing.formats.syntax.shell.submit_call import CONF_FLAGS, FLAGS, Call
from sizing.formats.syntax.shell.variables import Word

_GAPS = (" ", "\t", "\\\n", "\\\r\n")
_SECOND_LINE = deferred(r"[^\n]*\\\r?\n([ \t]*)")
_UNSAFE_IN_QUOTES = deferred(r"[\\$`!%'\"\n\u2018-\u201e]")
_NEW_FLAGS = {FLAGS[flag]: flag for flag in ("--master", "--deploy-mode", "--name", "--class")}


def rewrite_quoted(
    text: str, pieces: list[Piece], call: Call, builder: SettingsBuilder, edit: Edit
) -> str:
    """Edit a command that stands in a quoted word, which is made of `pieces`."""
    word = Excerpt(text, pieces)
    editor = CallEditor(word.text, word.text, Dialect.POSIX, call)
    edited = spliced(word.text, editor.splices(builder, edit))
    return spliced(text, directive_splices(text, edit) + word.splices(edited))


class CallEditor:
    """`code` is the file's text with its surroundings blanked, as the call was read from it."""

    def __init__(self, text: str, code: str, dialect: Dialect, call: Call) -> None:
        self._text = text
        self._code = code
        self._dialect = dialect
        self._call = call

    @cached_property
    def _posix(self) -> str:
        return self._dialect.as_posix(self._code)

    def rewrite(self, builder: SettingsBuilder, edit: Edit) -> str:
        splices = directive_splices(self._text, edit) + self.splices(builder, edit)
        return spliced(self._text, splices)

    def splices(self, builder: SettingsBuilder, edit: Edit) -> list[Splice]:
        splices = [splice for place in edit.stale for splice in self._removal(place.handle)]
        added = []
        for key, value in edit.settings.items():
            stated = [place.handle for place in builder.places(key) if place.handle]
            if key == flat.ARGUMENTS:
                splices += self._argument_splices(value or [])
            elif value is None:
                splices += [splice for words in stated for splice in self._removal(words)]
            elif stated and stated[-1][-1].span:
                splices.append(self._replacement(stated[-1], value))
            elif option := self._new_option(key, value, stated):
                added.append(option)
        if added and (position := self._end_of_options()):
            gap = self._gap()
            splices.append(Splice(position, position, gap + gap.join(added)))
        return splices

    def _new_option(self, key: Key, value: str, stated: list[tuple[Word, ...]]) -> str | None:
        """A flag that came from a variable is beaten only by the same flag again."""
        flag = stated[-1][0].text.partition("=")[0] if stated else _NEW_FLAGS.get(key)
        if flag in FLAGS:
            return f"{flag} {self._dialect.quote(value)}"
        if isinstance(key, str) and "=" not in key:
            return f"--conf {self._dialect.quote(f'{key}={value}')}"
        return None

    def _replacement(self, words: tuple[Word, ...], value: str) -> Splice:
        word, text = words[-1], self._posix
        assert word.span
        is_joined = len(words) == 1 and word.text.startswith("-")
        equal_signs = is_joined + (words[0].text.partition("=")[0] in CONF_FLAGS)
        lead = "".join(part + "=" for part in word.text.split("=")[:equal_signs])
        start, end = word.span
        if text.startswith(lead, start):
            start, lead = start + len(lead), ""
        quote = text[start : start + 1]
        if quote in ("'", '"') and not _UNSAFE_IN_QUOTES.search(lead + value):
            return Splice(start, end, quote + lead + value + quote)
        return Splice(start, end, self._dialect.quote(lead + value))

    def _removal(self, words: tuple[Word, ...]) -> list[Splice]:
        text, first, last = self._posix, words[0].span, words[-1].span
        if not (first and last) or text[first[1] : last[0]].strip(" \t\r\n\\"):
            return []
        before = text[: first[0]].rstrip(" \t")
        if before.endswith("\n") and not re.search(r"\\\r?\n\Z", before[-3:]):  # in an array
            alone = re.match(r"[ \t]*\r?\n", text[last[1] : last[1] + 100])
            start, end = (len(before), last[1] + alone.end()) if alone else (first[0], last[1])
            return [Splice(start, end)]
        return [Splice(self._start_of_gap(first[0]), last[1])]

    def _start_of_gap(self, position: int) -> int:
        """Back over blanks and continued lines."""
        while gap := next(
            (each for each in _GAPS if self._posix.endswith(each, 0, position)), None
        ):
            position -= len(gap)
        return position

    def _argument_splices(self, arguments: list[str]) -> list[Splice]:
        rest = self._call.rest
        if not rest or not (main := rest[0].span) or not (last := rest[-1].span):
            return []
        if [word.text for word in rest[1:]] == arguments:
            return []
        words = "".join(f" {self._dialect.quote(each)}" for each in arguments)
        return [Splice(main[1], last[1], words)]

    def _end_of_options(self) -> int | None:
        """In the command itself: its options may stand in an array that others share."""
        call = self._call
        if not call.program.span:
            return None
        if call.rest:
            main = call.rest[0].span
            if not main or main[0] < call.program.span[1]:
                return None
            return self._start_of_gap(main[0])
        spans = [word.span for option in call.options for word in option.words if word.span]
        return max(span[1] for span in (call.program.span, *spans))

    def _gap(self) -> str:
        """A new line starts as the command's second does, with its prompt if it has one."""
        assert self._call.program.span
        indent = _SECOND_LINE.match(self._posix, self._call.program.span[1])
        if not indent:
            return " "
        margin = self._text[indent.start(1) : indent.end(1)]
        return f" {self._dialect.value}{newline_of(self._text)}{margin}"

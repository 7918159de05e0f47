"""A template with the tags that can be decided filled in, and the others left as they are."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

from sizing.base.patterns import deferred
from sizing.base.values import Value
from sizing.formats.excerpt import Piece
from sizing.formats.source import MAX_SCRIPT_CHARS, Task
from sizing.formats.syntax.jinja.tags import COMMENT, EXPRESSION, Tag, blocks_in, tags_in

if TYPE_CHECKING:
    from sizing.formats.syntax.jinja.expressions import Evaluator

# A template that takes more, with every round of its loops, is left as it is.
MAX_STEPS = 20_000

_DECIDES_BY_ITSELF = deferred(
    r"\| *+d(?:efault)? *+\(|\.get\(|\{%[-+]?\s*+(?:set|for) | is (?:not )?defined|(?<!\$)\{#"
    r"|\{\{[^{}\n]{0,500}? (?:or|if) "
)
_ASSIGNMENT = deferred(r"(\w++)\s*+=(.*)", re.DOTALL)
_LOOP = deferred(r"\(?([\w, ]+?)\)?\s+in\s(.*)", re.DOTALL)


class Default(Value):
    """The tag at `position` gave `text`, or chose within it, by the default of `name`."""

    name: str
    position: int
    text: str
    is_test: bool = False


class Rendered(Value):
    pieces: list[Piece]
    defaults: list[Default]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.pieces)


class _TooMuchWork(Exception):
    pass


def rendered(text: str, given: Mapping[str, str], task: Task | None) -> Rendered | None:
    """None if no tag is decided."""
    has_tags = "{{" in text or "{%" in text
    if not (has_tags and (task or given or _DECIDES_BY_ITSELF.search(text))):
        return None
    from sizing.formats.syntax.jinja.expressions import Evaluator  # Jinja is slow to import.

    try:
        filled = _Renderer(text, Evaluator(given, task)).render()
    except (_TooMuchWork, RecursionError):
        return None
    return None if filled.text == text else filled


class _Renderer:
    def __init__(self, text: str, evaluator: "Evaluator") -> None:
        self._text, self._evaluator = text, evaluator
        self._tags = tags_in(text)
        self._blocks = blocks_in(self._tags)
        self._done = Rendered([], [])
        self._chars_left = len(text) + MAX_SCRIPT_CHARS
        # The outermost loop that is being unrolled. All that it gives stands for its first tag.
        self._loop: Tag | None = None

    def render(self) -> Rendered:
        self._between(0, len(self._tags) - 1, is_certain=True)
        return self._done

    def _between(self, at: int, closing: int, *, is_certain: bool) -> None:
        """Render what lies between two tags. `is_certain` is false in a block that may not run."""
        while True:
            self._keep(self._tags[at].end, self._tags[at + 1].start)
            if (at := at + 1) == closing:
                return
            if parts := self._blocks.get(at):
                self._block(parts, is_certain)
                at = parts[-1]
            else:
                self._single(self._tags[at], is_certain)

    def _single(self, tag: Tag, is_certain: bool) -> None:
        if tag.word == "set" and (assignment := _ASSIGNMENT.match(tag.code)):
            value = self._evaluator.evaluate(assignment[2]) if is_certain else None
            self._evaluator.assign(assignment[1], value)
        elif tag.word == EXPRESSION and (text := self._evaluator.printed(tag.code)) is not None:
            self._note_default(tag, text)
            self._add(Piece(tag.start, tag.end, text, None))
        elif tag.word != COMMENT:
            self._keep(tag.start, tag.end)

    def _block(self, parts: list[int], is_certain: bool) -> None:
        first, last = self._tags[parts[0]], self._tags[parts[-1]]
        if first.word == "raw":
            self._keep(first.start, last.end)
        elif not (self._choose(parts, is_certain) or self._unroll(parts, is_certain)):
            for opening, closing in pairwise(parts):
                self._keep(self._tags[opening].start, self._tags[opening].end)
                self._between(opening, closing, is_certain=False)
            self._keep(last.start, last.end)

    def _choose(self, parts: list[int], is_certain: bool) -> bool:
        """Render the arm of an `if` that is taken, if that is known."""
        first, last = self._tags[parts[0]], self._tags[parts[-1]]
        if first.word != "if":
            return False
        for opening, closing in pairwise(parts):
            tag = self._tags[opening]
            outcome = self._evaluator.test("true" if tag.word == "else" else tag.code)
            if outcome is None:
                return False
            self._add(Piece(tag.start, tag.end, "", None))
            self._note_default(tag, self._text[first.start : last.end][:5000], is_test=True)
            if outcome:
                self._between(opening, closing, is_certain=is_certain)
                break
        return True

    def _unroll(self, parts: list[int], is_certain: bool) -> bool:
        """Render a `for` once for each item, if those are known."""
        tag = self._tags[parts[0]]
        if not (tag.word == "for" and (loop := _LOOP.match(tag.code))):
            return False
        names, items = [each.strip() for each in loop[1].split(",")], None
        with self._evaluator.scope(names):
            if len(parts) == 2:
                items = self._evaluator.evaluate(loop[2])
            if not isinstance(items, list | dict):
                return False
            outer, defaults = self._loop, self._evaluator.defaults
            self._loop = outer or tag
            for number, item in enumerate(items, 1):
                self._evaluator.defaults = defaults
                self._evaluator.assign("loop", {"index": number, "last": number == len(items)})
                values = item if len(names) > 1 and isinstance(item, list) else [item]
                for name, value in zip(names, values, strict=False):
                    self._evaluator.assign(name, value)
                self._between(parts[0], parts[1], is_certain=is_certain)
            self._loop = outer
        return True

    def _keep(self, start: int, end: int) -> None:
        self._add(Piece(start, end, self._text[start:end]))

    def _add(self, piece: Piece) -> None:
        self._chars_left -= len(piece.text)
        if self._chars_left < 0 or len(self._done.pieces) > MAX_STEPS:
            raise _TooMuchWork
        if loop := self._loop:
            piece = Piece(loop.start, loop.end, piece.text, None)
        self._done.pieces.append(piece)

    def _note_default(self, tag: Tag, text: str, *, is_test: bool = False) -> None:
        if names := self._evaluator.defaults:
            self._done.defaults.append(Default(names[-1], (self._loop or tag).start, text, is_test))

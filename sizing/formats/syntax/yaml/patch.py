"""The smallest edits to a YAML document's text that make it read as other data.

An edit to an anchor also changes its aliases. So edits go in document order, and the text is
parsed again after each: an alias that should not have followed is then the next difference.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from sizing.base.values import as_text
from sizing.formats.source import Splice, Unreadable, newline_of, spliced
from sizing.formats.syntax.yaml import render
from sizing.formats.syntax.yaml.tree import MERGE_KEY, Document, Node, is_merge, parse

_MAX_ROUNDS = 300


def patched(text: str, document: Document, wanted: Any) -> str:
    start = text.rfind("\n", 0, document.root.start) + 1
    end = _line_end(text, document.root.end)
    part, newline = text[start:end], newline_of(text)
    for _ in range(_MAX_ROUNDS):
        splices = _Patcher(part, parse(part)[0]).next_splices(wanted)
        if not splices:
            return text[:start] + part + text[end:]
        native = [
            Splice(each.start, each.end, each.text.replace("\n", newline)) for each in splices
        ]
        part = spliced(part, native)
    raise Unreadable(f"The change takes over {_MAX_ROUNDS} edits.", "Export a fresh file.")


def without_key(text: str, document: Document, mapping: Node, key: Node) -> str:
    """Remove one of two equal keys, which no difference in the data could ask for."""
    index = [each for each, _ in mapping.pairs or ()].index(key)
    return spliced(text, [_Patcher(text, document).removal(mapping, index)])


def _line_end(text: str, position: int) -> int:
    """Before the line break, so after any comment."""
    if position and text[position - 1] == "\n":  # a block scalar owns its last line break
        return position
    end = text.find("\n", position)
    return len(text) if end < 0 else end - (text[end - 1] == "\r")


def _says(node: Node, wanted: Any) -> bool:
    node = node.target or node
    if node.pairs is not None:
        return (
            isinstance(wanted, dict)
            and wanted.keys() == node.entries.keys()
            and all(_says(value, wanted[name]) for name, (_, value) in node.entries.items())
        )
    if node.items is not None:
        is_as_long = isinstance(wanted, list) and len(wanted) == len(node.items)
        return is_as_long and all(map(_says, node.items, wanted))
    return as_text(wanted) in (as_text(node.data()), node.data(is_text=True))


class _Patcher:
    def __init__(self, text: str, document: Document) -> None:
        self._text = text
        self._document = document
        root = document.root
        is_json = root.is_flow and any(node.style == '"' for node in root.children)
        self._quote = '"' if is_json else ""

    def next_splices(self, wanted: Any) -> list[Splice]:
        root = self._document.root
        splices = list(self._changes(root, wanted, None, root.is_flow))
        aliases = [node for node in root.walk() if node.target]
        if not splices or not aliases:
            return splices
        first = min(splices)
        for alias in aliases:
            target = alias.target
            assert target
            loses_anchor = first.start <= target.start < first.end <= alias.start
            if loses_anchor and not first.text.lstrip(": ").startswith(f"&{target.anchor}"):
                return [Splice(alias.start, alias.end, render.flow(target.data()))]
        return [first]

    def _changes(
        self, node: Node, wanted: Any, key: Node | None, in_flow: bool
    ) -> Iterator[Splice]:
        if _says(node, wanted):
            return
        if node.pairs and wanted and isinstance(wanted, dict):
            yield from self._mapping_changes(node, wanted)
        elif node.items and (shift := self._shift(node, wanted)):
            yield shift
        elif node.items and isinstance(wanted, list) and len(wanted) >= len(node.items):
            yield from self._sequence_changes(node, wanted)
        elif node.target and node.target.pairs and wanted and isinstance(wanted, dict):
            yield self._as_merge(node, key, in_flow)
        else:
            yield self._replacement(node, wanted, key, in_flow)

    def _mapping_changes(self, node: Node, wanted: dict[str, Any]) -> Iterator[Splice]:
        pairs = node.pairs or []
        own = {(key.target or key).text: (key, value) for key, value in pairs if not is_merge(key)}
        for name, (key, value) in own.items():
            if name in wanted:
                yield from self._changes(value, wanted[name], key, node.is_flow)
        absent = {
            name
            for name, value in wanted.items()
            if name not in own
            and not (name in node.entries and _says(node.entries[name][1], value))
        }
        if absent:
            yield from self._insertions(node, own, wanted, absent)
            return
        is_merge_unwanted = any(name not in wanted and name not in own for name in node.entries)
        for index, (key, value) in enumerate(pairs):
            if is_merge(key) and is_merge_unwanted and len(pairs) == 1:
                yield Splice(key.start, value.end, self._pairs_text(node, wanted))
            elif is_merge_unwanted if is_merge(key) else (key.target or key).text not in wanted:
                yield self.removal(node, index)
                if node.is_flow:  # Each removal there takes a neighbour's comma.
                    return

    def _insertions(
        self,
        node: Node,
        own: dict[str | None, tuple[Node, Node]],
        wanted: dict[str, Any],
        absent: set[str],
    ) -> Iterator[Splice]:
        """Each goes after the key that precedes it in `wanted`, but never into a Jinja block."""
        governed, pairs = self._document.governed_lines, node.pairs or []
        free = [value for key, value in pairs if key.line not in governed]
        previous = (free or [pairs[-1][1]])[-1]
        for name, value in wanted.items():
            if name in absent:
                yield self._after(node, previous, self._pairs_text(node, {name: value}))
            elif name in own and own[name][0].line not in governed:
                previous = own[name][1]

    def _sequence_changes(self, node: Node, wanted: list[Any]) -> Iterator[Splice]:
        items = node.items or []
        for item, value in zip(items, wanted, strict=False):
            yield from self._changes(item, value, None, node.is_flow)
        for value in wanted[len(items) :]:
            yield self._new_item(node, items[-1], value)

    def _shift(self, node: Node, wanted: Any) -> Splice | None:
        """Add or remove a word inside a list of words, so that the later ones keep their lines."""
        items, words = node.items or [], wanted if isinstance(wanted, list) else []
        if len(words) == len(items) or not all(isinstance(each, str) for each in words):
            return None
        old = [str(as_text(each.data(is_text=True))) for each in items]
        for tag, start, end, first, last in SequenceMatcher(None, old, words).get_opcodes():
            if start and last - first > end - start:
                return self._new_item(node, items[end - 1], words[first + end - start])
            if start and tag != "equal" and last - first < end - start:
                previous, item = items[end - 2], items[end - 1]
                if node.is_flow:
                    return Splice(previous.end, item.end)
                start, end = (_line_end(self._text, self._content_end(e)) for e in (previous, item))
                return Splice(start, end)
        return None

    def _new_item(self, node: Node, previous: Node, value: Any) -> Splice:
        lines = render.block_lines([value], self._indent(node))
        text = render.flow(value, self._quote) if node.is_flow else lines[0].lstrip(" ")
        return self._after(node, previous, text)

    def _after(self, parent: Node, previous: Node, text: str) -> Splice:
        end, margin = self._content_end(previous), " " * self._indent(parent)
        if not parent.is_flow:
            end = _line_end(self._text, end)
            return Splice(end, end, f"\n{margin}{text}")
        gap = f"\n{margin}" if parent.children[0].line > parent.line else " "
        return Splice(end, end, f",{gap}{text}")

    def _pairs_text(self, parent: Node, values: dict[str, Any]) -> str:
        if parent.is_flow:
            return render.flow(values, self._quote)[1:-1]
        return "\n".join(render.block_lines(values, self._indent(parent))).lstrip(" ")

    def removal(self, node: Node, index: int) -> Splice:
        pairs, text = node.pairs or [], self._text
        key, value = pairs[index]
        line_start = text.rfind("\n", 0, key.start) + 1
        end = self._content_end(value)
        if not node.is_flow and not text[line_start : key.start].strip():
            if line_start:
                line_start -= 1 + (text[line_start - 2] == "\r")
                return Splice(line_start, _line_end(text, end))
            return Splice(0, text.find("\n", end) + 1 or len(text))
        if index + 1 < len(pairs):
            return Splice(key.start, pairs[index + 1][0].start)
        return Splice(pairs[index - 1][1].end, end)

    def _as_merge(self, alias: Node, key: Node | None, in_flow: bool) -> Splice:
        """So that keys can be overridden beside it."""
        merge = f"{MERGE_KEY}: {self._text[alias.start : alias.end]}"
        if in_flow or key is None:
            return Splice(alias.start, alias.end, f"{{{merge}}}")
        return Splice(key.end, alias.end, f":\n{' ' * (self._column(key) + 2)}{merge}")

    def _replacement(self, node: Node, wanted: Any, key: Node | None, in_flow: bool) -> Splice:
        end, anchor = self._content_end(node), f"&{node.anchor} " if node.anchor else ""
        was_block = node.text is None and not node.is_flow and not node.target
        is_nested = isinstance(wanted, dict | list)
        if key and not in_flow and (was_block or (is_nested and not node.is_flow)):
            value = render.after_key(wanted, self._column(key))
            return Splice(key.end, end, f": {anchor}".rstrip() + value)
        quote = (node.target or node).style.strip("|>")
        text = render.flow(wanted, self._quote or ("" if is_nested else quote))
        return Splice(node.start, end, (" " if node.start == node.end else "") + anchor + text)

    def _content_end(self, node: Node) -> int:
        return node.start + len(self._text[node.start : node.end].rstrip())

    def _column(self, node: Node) -> int:
        line_start = self._text.rfind("\n", 0, node.start) + 1
        return node.start - line_start - self._text.startswith("\ufeff", line_start)

    def _indent(self, parent: Node) -> int:
        first = parent.children[0]
        if parent.items is None or parent.is_flow:
            return self._column(first)
        dash = self._text.rfind("-", 0, first.start)
        return dash - self._text.rfind("\n", 0, dash) - 1

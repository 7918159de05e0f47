"""YAML's values with the types that kubectl gives them, which is what a schema judges."""

from collections.abc import Iterator, Mapping
from typing import Any

from sizing.base.patterns import deferred
from sizing.formats.source import Splice, spliced
from sizing.formats.syntax.yaml import render
from sizing.formats.syntax.yaml.tree import Node, Path

# resolve.go, in go-yaml v2. It drops underscores from anything that starts like a number.
_LETTERS = {"y": True, "Y": True, "n": False, "N": False}
_RADIX_INTEGER = deferred(r"[-+]?0(?:([xX])[0-9a-fA-F]{1,16}|([bB])[01]{1,64}|[oO]?[0-7]{1,21})")
_DECIMAL = deferred(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]{1,2})?")
_MAX_NUMBER_CHARS = 200


def as_sent(node: Node) -> Any:
    """Return the JSON that kubectl makes of a node. 1.0 is sent as the whole number 1."""
    node = node.target or node
    if node.items is not None:
        return [as_sent(each) for each in node.items]
    if node.text is None:
        return {name: as_sent(value) for name, (_, value) in node.entries.items()}
    if node.style or node.is_tagged_text:
        return node.text
    if node.text[:1] not in "+-.0123456789" or not 0 < len(node.text) <= _MAX_NUMBER_CHARS:
        return _LETTERS.get(node.text, node.data())
    digits = node.text.replace("_", "")
    if radix := _RADIX_INTEGER.fullmatch(digits):
        return int(digits, 16 if radix[1] else 2 if radix[2] else 8)
    if not _DECIMAL.fullmatch(digits):
        return node.text
    if digits.lstrip("+-").isdigit():
        return int(digits)
    return int(number) if (number := float(digits)).is_integer() else number


def nodes_in(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    """Yield every node below one, parents first and with aliases followed."""
    children: list[tuple[str | int, Node]] = list(enumerate(node.items or ()))
    children += [(name, pair[1]) for name, pair in node.entries.items()] if node.pairs else []
    for step, child in children:
        yield (*path, step), child.target or child
        yield from nodes_in(child.target or child, (*path, step))


def retyped(text: str, values: Mapping[Node, Any]) -> str:
    """Write scalars again with another type, which `patched` would take for no change."""
    splices = [
        Splice(
            node.start, node.end, f"&{node.anchor} " * bool(node.anchor) + render.flow(value, '"')
        )
        for node, value in values.items()
    ]
    return spliced(text, splices)

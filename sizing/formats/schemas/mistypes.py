"""Finding values of the wrong type in a manifest, and what was meant by each."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from sizing.base.patterns import deferred
from sizing.base.values import Value
from sizing.core.job import Job
from sizing.core.job.declared import Mistype
from sizing.core.job.placeholders import awaits_value
from sizing.core.spark import keys
from sizing.formats.flat import Key, name_of
from sizing.formats.schemas.field_types import ANY_KEY, QUANTITY
from sizing.formats.syntax.yaml.tree import Node, Path
from sizing.formats.syntax.yaml.typed import as_sent

WORDS: dict[object, str] = {
    str: "text",
    int: "a whole number",
    float: "a fraction",
    bool: "true or false",
    list: "a list",
    dict: "a mapping",
    type(None): "empty",
    QUANTITY: "text or a whole number",
}

_WHOLE_NUMBER = deferred(r"[-+]?[0-9]{1,18}")


class Mistyped(Value):
    """`meant` is the same value with the right type, or None if there is no such value."""

    path: Path
    node: Node
    found: str
    wanted: str
    meant: object


def mistyped_in(node: Node, wanted: Any, path: Path = ()) -> Iterator[Mistyped]:
    """Hold a node against one of `field_types`. A placeholder may yet become anything."""
    value = node.target or node
    if value.pairs is not None and isinstance(wanted, dict):
        for name, (_, child) in value.entries.items():
            if kind := wanted.get(name) or wanted.get(ANY_KEY):
                yield from mistyped_in(child, kind, (*path, name))
    elif value.items is not None and isinstance(wanted, list):
        for index, item in enumerate(value.items):
            yield from mistyped_in(item, wanted[0], (*path, index))
    elif not (wanted is str and value.style):
        sent = as_sent(value)
        kind = type(wanted) if isinstance(wanted, dict | list) else wanted
        # The API server drops a field that is null, but not an item.
        is_dropped = sent is None and isinstance(path[-1], str)
        is_right = type(sent) in (kind if kind is QUANTITY else (kind,))
        is_format_field = isinstance(sent, dict) and list(sent.values()) == [None] and value.is_flow
        if not (is_right or is_dropped or is_format_field or awaits_value(value.text or "")):
            yield Mistyped(
                path, node, WORDS[type(sent)], WORDS[kind], _meant(value.text, sent, kind)
            )


def with_mistypes(job: Job, mistyped: Mapping[str, Mistyped], key_at: Mapping[str, Key]) -> Job:
    """Note them on the job, except a size that is no size, which has a finding of its own."""
    noted = {}
    for place, each in mistyped.items():
        key, is_mendable = key_at.get(place), each.meant is not None
        if is_mendable or key not in keys.SIZING_KEYS:
            noted[place] = Mistype(
                each.found, each.wanted, is_mendable, name_of(key) if key else None
            )
    remarks = replace(job.declared.remarks, mistyped=noted)
    return replace(job, declared=replace(job.declared, remarks=remarks))


def _meant(text: str | None, sent: object, kind: object) -> object:
    if text is None or sent is None:
        return None
    if kind is int:
        return int(text) if _WHOLE_NUMBER.fullmatch(text.strip()) else None
    if kind is bool:
        return {"true": True, "false": False}.get(text.strip().lower())
    return text if kind in (str, QUANTITY) else None

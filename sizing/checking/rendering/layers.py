"""The documents in which a rendered job's values are stated: values, patches and bases."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sizing.base.json_paths import value_at
from sizing.base.patterns import deferred
from sizing.base.values import Json, Value
from sizing.formats.source import Unreadable
from sizing.formats.syntax.yaml.draft import Draft
from sizing.formats.syntax.yaml.patch import patched
from sizing.formats.syntax.yaml.tree import Document, Node, Path, parse
from sizing.formats.syntax.yaml.typed import retyped

_PATTERN = deferred(r"[*|\[(]")


class Layer(Value):
    """One document of a file. An inline patch is the part of `text` from `start` to `end`."""

    path: str
    text: str
    document: Document
    data: Any
    start: int
    end: int
    # The objects that a kustomization aims it at.
    target: Json = {}

    @property
    def is_operations(self) -> bool:
        """Whether it is a JSON Patch, rather than a part of the object."""
        return isinstance(self.data, list)

    def line_of(self, path: Path) -> int:
        return self.text.count("\n", 0, self.start) + self.document.line_of(path)

    def place_of(self, path: Path) -> Path | None:
        """Find where this patch or base states a field of the object."""
        if not self.is_operations:
            return path if self.document.has(path) else None
        for index, operation in reversed(list(enumerate(self.data))):
            written = str(value_at(operation, ("path",)))
            for depth in range(1, len(path) + 1):
                place = (index, "value", *path[depth:])
                if written == pointer(path[:depth]) and self.document.has(place):
                    return place
        return None

    def with_value(self, path: Path, value: Any) -> str:
        """Return the whole file's text with one value set or, with None, removed."""
        part, draft = (
            self.text[self.start : self.end],
            Draft(self.document.root.data(), groups_keys=True),
        )
        if isinstance(parent := draft.get(path[:-1]), list) and path[-1] == len(parent):
            parent.append(value)
        else:
            draft.put(path, value)
        changed = patched(part, self.document, draft.data)
        if changed == part and self.document.has(path):
            changed = retyped(part, {self.document.node_at(path, follows_alias=False): value})
        return self.text[: self.start] + changed + self.text[self.end :]


def pointer(path: Path) -> str:
    """Write a path as RFC 6901 does."""
    return "".join(f"/{str(step).replace('~', '~0').replace('/', '~1')}" for step in path)


def layers_in(path: str, text: str, span: tuple[int, int] | None = None) -> list[Layer]:
    start, end = span or (0, len(text))
    with suppress(Unreadable):
        documents = [each for each in parse(text[start:end]) if each.root.text is None]
        return [Layer(path, text, each, each.root.data(), start, end) for each in documents]
    return []


def inline_patches(kustomization: Layer) -> Iterator[Layer]:
    """Yield the patches that are written as blocks in a kustomization, the last first."""
    text, root = kustomization.text, kustomization.document.root
    for _, section in reversed(root.pairs or ()):
        for entry in reversed(section.items or ()):
            block: Node = (
                entry.entries["patch"][1] if entry.pairs and "patch" in entry.entries else entry
            )
            if block.style == "|":
                target = value_at(entry.data(), ("target",))
                span = text.find("\n", block.start) + 1, block.end
                for each in layers_in(kustomization.path, text, span):
                    yield aimed(each, target)


def aimed(layer: Layer, target: object) -> Layer:
    if not isinstance(target, dict):
        return layer
    return Layer(layer.path, layer.text, layer.document, layer.data, layer.start, layer.end, target)


def about(layers: list[Layer], rendered: Json) -> list[Layer]:
    """Keep the layers that are about one object, whose name may have gained a prefix or suffix."""
    name = str(value_at(rendered, ("metadata", "name")))

    def stated(layer: Layer, *path: str) -> str:
        value = layer.target.get(path[-1]) if layer.target else value_at(layer.data, path)
        return "" if value is None or _PATTERN.search(str(value)) else str(value)

    named = [
        (each, stated(each, "metadata", "name"))
        for each in layers
        if stated(each, "kind") in ("", rendered.get("kind"))
    ]
    # Of `etl` and `etl-large`, the object `prod-etl-large` comes from the second.
    bases = [each for layer, each in named if not layer.target and each in name]
    own = max(bases, key=len, default="")
    return [layer for layer, each in named if not each or (each in name and own in each)]

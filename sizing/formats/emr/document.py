"""A request in JSON or YAML: a file for --cli-input-json, a state machine's task, and the like."""

from collections.abc import Iterator
from contextlib import suppress

from sizing.base.json_paths import value_at
from sizing.base.values import Json
from sizing.formats.emr import FORMAT, pods
from sizing.formats.emr.request import Request, is_request
from sizing.formats.excerpt import Excerpt
from sizing.formats.format import Format, Shape
from sizing.formats.found_job import Reading
from sizing.formats.manifest import Manifest
from sizing.formats.source import Unreadable
from sizing.formats.syntax.yaml.patch import patched
from sizing.formats.syntax.yaml.scalars import pieces_of
from sizing.formats.syntax.yaml.tree import Document, Path, parse

_OVERRIDES = "configurationOverrides"


def _read(manifest: Manifest) -> Iterator[Reading]:
    document, root = manifest.document, manifest.root
    data = document.node_at(root).data()
    stated, nested = data.get(_OVERRIDES), _overrides_as_text(manifest)

    def line_of(path: Path) -> int:
        if nested and path[:1] == (_OVERRIDES,):
            return nested[0].host_line(nested[1].line_of(path[1:]))
        return manifest.place(path).line

    def write(changed: Json) -> str:
        """Change the overrides' text first. The edit is repeated, and so reaches the rest."""
        if nested:
            excerpt, overrides = nested
            if changed[_OVERRIDES] != overrides.root.data():
                return excerpt.put_back(patched(excerpt.text, overrides, changed[_OVERRIDES]))
            changed = changed | {_OVERRIDES: stated}
        whole = document.root.data()
        value_at(whole, root).update(changed)
        return patched(manifest.source.text, document, whole)

    data |= {_OVERRIDES: nested[1].root.data()} if nested else {}
    yield Request(manifest.span, data, line_of, write).reading()


def _overrides_as_text(manifest: Manifest) -> tuple[Excerpt, Document] | None:
    """A JobRun of AWS Controllers for Kubernetes holds them as YAML in a string."""
    if not isinstance(manifest.peek((_OVERRIDES,)), str):
        return None
    node = manifest.document.node_at((*manifest.root, _OVERRIDES))
    excerpt = Excerpt(manifest.source.text, pieces_of(manifest.span.code, node))
    with suppress(Unreadable):
        for document in parse(manifest.span.inner(excerpt).code):
            return (excerpt, document) if document.root.pairs is not None else None
    return None


ENTRY = Format(
    name=FORMAT,
    operator="emr",
    shape=Shape(is_request, _read),
    strip=pods.without_pods,
    can_be_included=True,
)

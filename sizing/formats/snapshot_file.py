"""A snapshot from what `kubectl get` printed, or from quota YAML written by hand."""

from collections.abc import Sequence
from typing import Any

import msgspec

from sizing.base.json_paths import value_at
from sizing.base.patterns import deferred
from sizing.base.values import InvalidInput, convert
from sizing.core.snapshot import Snapshot
from sizing.core.snapshot.builder import snapshot_of
from sizing.core.snapshot.definitions import KIND, NAMES, DefinitionObject, Schemas, schemas_of
from sizing.formats.source import BOM, Unreadable, decode, refusing_unreadable
from sizing.formats.syntax.pasted import without_surroundings
from sizing.formats.syntax.yaml.tree import Document, Node, parse
from sizing.formats.syntax.yaml.typed import as_sent

MAX_JSON_BYTES = 256 * 2**20
MAX_YAML_BYTES = 16 * 2**20
# Where `sparkgauge snapshot` dates its List, and names the resources that it could not list.
TAKEN_AT = "sparkgauge.io/taken-at"
FORBIDDEN = "sparkgauge.io/forbidden"

_TABLE_START = deferred(r"(?m)^NAME(SPACE)?  ")
_JSON_START = deferred(r'[\s\[]*+\{\s*+"')


def read_snapshot(data: bytes, field: str = "snapshot") -> Snapshot:
    return read_snapshots([("", data)], field)


def read_snapshots(files: Sequence[tuple[str, bytes]], field: str) -> Snapshot:
    """One snapshot from several named files. Of an object that is given twice, the later counts."""
    _check_size(sum(len(data) for _, data in files), MAX_JSON_BYTES, field)
    texts = [(name, decode(data, MAX_JSON_BYTES).removeprefix(BOM)) for name, data in files]
    _check_size(sum(len(text) for _, text in texts if not _is_json(text)), MAX_YAML_BYTES, field)
    objects: list[object] = []
    for name, text in texts:
        try:
            objects += _objects_in(text, field)
        except InvalidInput as error:
            where = f"{name}: " if len(files) > 1 else ""
            raise InvalidInput(field, where + error.message) from None
    taken_at = min(_annotations(objects, TAKEN_AT), default=None)
    forbidden = tuple(" ".join(_annotations(objects, FORBIDDEN)).split())
    return snapshot_of(_with_each_pod_once(objects), field, taken_at, forbidden)


def read_definitions(files: Sequence[tuple[str, bytes]], field: str) -> Schemas:
    """Read the operators' CRDs among other objects."""
    definitions = []
    for name, data in files:
        with refusing_unreadable(name):
            objects = _objects_in(decode(data, MAX_YAML_BYTES).removeprefix(BOM), name)
        for each in objects:
            items = value_at(each, ("items",))
            for item in items if isinstance(items, list) else [each]:
                if value_at(item, ("metadata", "name")) in NAMES:
                    definitions.append(convert(item, DefinitionObject, name))
    if not definitions:
        raise InvalidInput(field, "There is no CRD of a Spark operator here.")
    return schemas_of(definitions)


def _annotations(objects: list[object], key: str) -> list[str]:
    values = (value_at(each, ("metadata", "annotations", key)) for each in objects)
    return [each for each in values if isinstance(each, str)]


def _check_size(size: int, limit: int, field: str) -> None:
    if size > limit:
        message = f"Over {limit >> 20} MiB. `sparkgauge snapshot` writes a much smaller file."
        raise InvalidInput(field, message, "too-large")


def _is_json(text: str) -> bool:
    return _JSON_START.match(text) is not None


def _objects_in(text: str, field: str) -> list[object]:
    if not _is_json(text):
        if _TABLE_START.search(text):
            message = "This is kubectl's table. Run it again with -o json or -o yaml."
            raise InvalidInput(field, message)
        text = without_surroundings(text)
    try:
        documents = _json_documents(text) if _is_json(text) else _yaml_documents(text)
    except (Unreadable, msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(field, str(error)) from None
    objects: list[object] = []
    for document in filter(None, documents):
        objects += document if isinstance(document, list) else [document]
    if not objects:
        raise InvalidInput(field, "The file is empty.")
    return objects


def _with_each_pod_once(objects: list[object]) -> list[object]:
    """Pods are summed, so one that two lists both hold would take its room twice."""
    later: set[str] = set()
    kept: list[object] = []
    for each in reversed(objects):
        if isinstance(each, dict) and isinstance(items := each.get("items"), list):
            names = [_pod_name(item, each.get("kind") == "PodList") for item in items]
            fresh = [item for item, name in zip(items, names, strict=True) if name not in later]
            kept.append(each | {"items": fresh})
        elif (names := [_pod_name(each, False)])[0] not in later:
            kept.append(each)
        later.update(filter(None, names))
    return kept[::-1]


def _pod_name(item: object, is_in_pod_list: bool) -> str | None:
    if not (is_in_pod_list or value_at(item, ("kind",)) == "Pod"):
        return None
    name = value_at(item, ("metadata", "name"))
    return f"{value_at(item, ('metadata', 'namespace'))}/{name}" if name else None


def _json_documents(text: str) -> list[object]:
    """There are several where the output of one `kubectl get` was appended to another's."""
    return msgspec.json.Decoder().decode_lines(text)


def _yaml_documents(text: str) -> list[object]:
    return [each for document in parse(text) for each in _appended_objects(document)]


def _appended_objects(document: Document) -> list[object]:
    """kubectl writes no `---`, so appended outputs are one mapping that starts over and over."""
    pairs = document.root.pairs or []
    parts: list[dict[str | None, Node]] = []
    for key, value in pairs:
        if key.text == pairs[0][0].text:
            parts.append({})
        parts[-1][key.text] = value
    is_whole = all("kind" in part and "apiVersion" in part for part in parts)
    if len(parts) < 2 or not is_whole or sum(map(len, parts)) < len(pairs):
        document.refuse_repeats()
        return [_data(document.root)]
    top_keys = {key for key, _ in pairs}
    document.repeats = [each for each in document.repeats if each[1] not in top_keys]
    document.refuse_repeats()
    return [{name: _data(value) for name, value in part.items()} for part in parts]


def _data(node: Node) -> Any:
    """Read a node, in which a CRD keeps its types: its fields have the names of text holders."""
    if node.items:
        return [_data(each) for each in node.items]
    if node.pairs and "items" in node.entries:
        return {name: _data(value) for name, (_, value) in node.entries.items()}
    is_definition = node.pairs and "kind" in node.entries and node.entries["kind"][1].text == KIND
    return as_sent(node) if is_definition else node.data()

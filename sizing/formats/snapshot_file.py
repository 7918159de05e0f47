"""A snapshot from what `kubectl get` printed, or from quota YAML written by hand."""

import re

import msgspec

from sizing.core.changes import value_at
from sizing.core.fit.builder import snapshot_of
from sizing.core.fit.snapshot import Snapshot
from sizing.core.values import InvalidInput
from sizing.formats.source import Unreadable
from sizing.formats.yamltext.tree import parse

MAX_JSON_BYTES = 256 * 2**20
MAX_YAML_BYTES = 16 * 2**20
# Where `sparkgauge snapshot` dates its List.
TAKEN_AT = "sparkgauge.io/taken-at"

_TABLE_START = re.compile(rb"NAME(SPACE)?  ")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]*+\{\s*+"')


def read_snapshot(data: bytes, field: str = "snapshot") -> Snapshot:
    is_json = _JSON_START.match(data) is not None
    if len(data) > (limit := MAX_JSON_BYTES if is_json else MAX_YAML_BYTES):
        message = f"Over {limit >> 20} MiB. `sparkgauge snapshot` writes a much smaller file."
        raise InvalidInput(field, message, "too-large")
    if _TABLE_START.match(data):
        raise InvalidInput(field, "This is kubectl's table. Run it again with -o json or -o yaml.")
    try:
        text = data.decode("utf-8-sig")
        documents = _json_documents(text) if is_json else _yaml_documents(text)
    except UnicodeDecodeError:
        raise InvalidInput(field, "The file is not UTF-8 text. Save it as UTF-8.") from None
    except (Unreadable, msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(field, str(error)) from None
    objects: list[object] = []
    for document in filter(None, documents):
        objects += document if isinstance(document, list) else [document]
    if not objects:
        raise InvalidInput(field, "The file is empty.")
    taken_at = value_at(objects[0], ("metadata", "annotations", TAKEN_AT))
    return snapshot_of(objects, field, taken_at if isinstance(taken_at, str) else None)


def _json_documents(text: str) -> list[object]:
    """There are several where the output of one `kubectl get` was appended to another's."""
    return msgspec.json.Decoder().decode_lines(text)


def _yaml_documents(text: str) -> list[object]:
    documents = parse(text)
    for document in documents:
        document.refuse_repeats()
    return [document.root.data() for document in documents]

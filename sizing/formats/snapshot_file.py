"""A snapshot from what `kubectl get` printed, or from quota YAML written by hand."""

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


def read_snapshot(data: bytes, field: str = "snapshot") -> Snapshot:
    body = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    is_json = body.startswith((b'{"', b"{\n", b"{\r", b"[")) and body.rstrip().endswith(
        (b"}", b"]")
    )
    if len(data) > (limit := MAX_JSON_BYTES if is_json else MAX_YAML_BYTES):
        message = f"Over {limit >> 20} MiB. `sparkgauge snapshot` writes a much smaller file."
        raise InvalidInput(field, message, "too-large")
    try:
        text = body.decode("utf-8")
        documents = (
            [msgspec.json.decode(text)] if is_json else _yaml_documents(data.decode("utf-8"))
        )
    except UnicodeDecodeError:
        raise InvalidInput(field, "The file is not UTF-8 text.") from None
    except (Unreadable, msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(field, str(error)) from None
    objects = [
        o
        for each in documents
        for o in (each if isinstance(each, list) else [each])
        if o is not None
    ]
    if not objects:
        raise InvalidInput(field, "The file is empty.")
    taken_at = value_at(objects[0], ("metadata", "annotations", TAKEN_AT))
    return snapshot_of(objects, field, taken_at if isinstance(taken_at, str) else None)


def _yaml_documents(text: str) -> list[object]:
    documents = parse(text)
    for document in documents:
        document.refuse_repeats()
    return [document.root.data() for document in documents]

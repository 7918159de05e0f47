"""Addresses that reproduce a what-if. Whatever goes into one has had its secrets masked."""

import base64
import zlib

import msgspec

from sizing.base.values import InvalidInput
from sizing.core.job import Job
from sizing.core.job.parsing import parse_job

# gunicorn takes a request line of up to 8,190 bytes.
LONGEST_LINK_CHARS = 8000

_LARGEST_JOB_BYTES = 2**20


def pack(masked: Job) -> str:
    return base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(masked))).decode()


def unpack(text: str) -> Job:
    try:
        data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), _LARGEST_JOB_BYTES)
        return parse_job(msgspec.json.decode(data))
    except (ValueError, zlib.error, RecursionError):
        raise InvalidInput("job", "The link is damaged; it may have been cut short.") from None


def changes_in(text: str) -> dict[str, object]:
    try:
        return msgspec.json.decode(text, type=dict[str, object])
    except (ValueError, RecursionError):
        raise InvalidInput("changes", "The link is damaged; it may have been cut short.") from None

"""The entries of a zip or tar archive, as streams. Nothing is written to disk."""

import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

GZIP_START = b"\x1f\x8b"
# What the standard library raises on a broken archive.
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(EOFError, IndexError, OSError, OverflowError, RuntimeError, ValueError),
)

_MAX_TAR_HEADER_BYTES = 2**16

# A path, the size that it claims, and what opens it: None for a folder or a link.
Entry = tuple[str, int, Callable[[], Any] | None]


class UnsupportedZip(zipfile.BadZipFile):
    pass


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def zip_entries(stream: BinaryIO, max_directory_bytes: int) -> Iterator[Entry]:
    directory: Any = _ShortReads(stream, max_directory_bytes)
    archive = zipfile.ZipFile(directory)
    for member in archive.infolist():
        is_folder = member.filename.endswith("/")  # is_dir() fails on an empty name
        opener = None if is_folder else partial(_open_zipped, archive, member)
        yield member.filename, member.file_size, opener


def _open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    # Other methods inflate a whole block at once, whatever size the header claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnsupportedZip("only stored and deflated files are supported")
    if member.flag_bits & 1:
        raise UnsupportedZip(f"{member.filename!r} is encrypted, password required for extraction")
    return archive.open(member)


def tar_entries(stream: BinaryIO) -> Iterator[Entry]:
    short_reads: Any = _ShortReads(stream, _MAX_TAR_HEADER_BYTES)
    headers = tarfile.TarFile(fileobj=short_reads)
    stream.seek(0)
    contents = tarfile.TarFile(fileobj=stream)
    for member in headers:
        if member.size < 0 or member.issparse():
            raise tarfile.ReadError("a file is sparse, or has no size")
        # A folder or link may claim a size too, but only a file's is skipped over.
        has_data = member.isreg() or member.type not in tarfile.SUPPORTED_TYPES
        yield member.name, member.size, partial(contents.extractfile, member) if has_data else None


class _ShortReads:
    """Refuses a long read: zipfile and tarfile read a directory or a name at its claimed size."""

    def __init__(self, stream: BinaryIO, max_bytes: int) -> None:
        self._stream, self._max_bytes = stream, max_bytes
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self._max_bytes:
            raise OverflowError("a header is too long")
        return self._stream.read(self._max_bytes if size < 0 else size)

"""The files of a zip or tar archive. Nothing is ever written to disk."""

import gzip
import io
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from sizing.base.values import InvalidInput, quoted
from sizing.checking.files import File, in_memory, is_hidden
from sizing.checking.policy import FILE_NAME
from sizing.formats.source import MAX_FILE_BYTES

MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 128 * 2**20

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_START = b"\x1f\x8b"
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error),
    *(EOFError, IndexError, OSError, OverflowError, RuntimeError, ValueError),
)

_Entry = tuple[str, int, IO[bytes] | None]


def is_archive(data: bytes) -> bool:
    return data.startswith((*_ZIP_STARTS, _GZIP_START)) or data[257:262] == b"ustar"


def files_in(data: bytes, field: str = "file") -> list[File]:
    files, unpacked_bytes = [], 0
    entries = _zip_entries(data) if data.startswith(_ZIP_STARTS) else _tar_entries(data)
    try:
        for count, (name, size_bytes, stream) in enumerate(entries, 1):
            unpacked_bytes += size_bytes
            if count > MAX_ENTRIES or unpacked_bytes > MAX_UNPACKED_BYTES:
                limits = f"{MAX_ENTRIES:,} entries or {MAX_UNPACKED_BYTES >> 20} MiB"
                raise InvalidInput(field, f"The archive holds more than {limits}.", "too-large")
            path = _safe_path(name, field)
            if stream and not is_hidden(path):
                is_needed = in_memory(path, b"").may_hold_jobs or path.endswith(FILE_NAME)
                files.append(in_memory(path, stream.read(MAX_FILE_BYTES + 1) if is_needed else b""))
    except _DAMAGE as error:
        raise InvalidInput(field, f"The archive cannot be read: {error}.") from None
    return files


def _safe_path(name: str, field: str) -> str:
    path = posixpath.normpath(name.replace("\\", "/")).encode(errors="replace").decode()
    if path.startswith("/") or path.split("/")[0] == "..":
        raise InvalidInput(field, f"The archive's {quoted(path)} lies outside its folder.")
    return path


def _zip_entries(data: bytes) -> Iterator[_Entry]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            # Other methods inflate a whole block at once, whatever size the header claims.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("only stored and deflated files are supported")
            with archive.open(member) as stream:
                is_folder = member.filename.endswith("/")  # is_dir() fails on an empty name
                yield member.filename, member.file_size, None if is_folder else stream


def _tar_entries(data: bytes) -> Iterator[_Entry]:
    if data.startswith(_GZIP_START):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
        if len(data) > MAX_UNPACKED_BYTES:
            yield "", len(data), None
    # tarfile takes an archive that is cut off between two files for a whole one.
    if not data.endswith(bytes(2 * tarfile.BLOCKSIZE)):
        raise tarfile.ReadError("it is cut off, or no tar file")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in archive:
            yield member.name, member.size, archive.extractfile(member) if member.isfile() else None

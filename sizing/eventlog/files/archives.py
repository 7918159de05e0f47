"""The members of a zip or tar archive, as streams. Nothing is written to disk."""

import gzip
import io
import tarfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, BinaryIO, cast

from sizing.eventlog.files.compression import GZIP_START
from sizing.eventlog.files.log_file import MAX_FILES, LogFile, UnreadableLog, check_unpacked_size

# What the standard library raises on a broken archive.
ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    IndexError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_MAX_TAR_HEADER_BYTES = 2**16
_MAX_ZIP_DIRECTORY_BYTES = MAX_FILES * 500


def members_of(file: LogFile) -> list[LogFile] | None:
    """None if the file is no archive. Its members share one stream, so read one at a time."""
    with ExitStack() as opened:
        stream = opened.enter_context(file.open())
        start = stream.read(tarfile.BLOCKSIZE)
        stream.seek(0)
        if start.startswith(_ZIP_STARTS):
            listing = _zip_members(stream)
        elif _is_tar(start):
            listing = _tar_members(stream)
        elif start.startswith(GZIP_START) and _is_tar(_gzip_start(stream)):
            listing = _tar_members(cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb")))
        else:
            return None
        holder = _Holder()
        members = _within_limits(file, listing, holder)
        weakref.finalize(holder, opened.pop_all().close)
        return members


class _Holder:
    """Keeps an archive's stream open for as long as any of its members is about."""

    def open(self, member: LogFile) -> BinaryIO:
        return member.open()


def _within_limits(
    file: LogFile, listing: Iterator[LogFile | None], holder: _Holder
) -> list[LogFile]:
    members, unpacked_bytes = [], 0
    try:
        for count, member in enumerate(listing, 1):
            if count > MAX_FILES:
                raise UnreadableLog(f"{file.path} holds more than {MAX_FILES:,} entries.")
            if member:
                unpacked_bytes += member.size_bytes
                check_unpacked_size(file.path, unpacked_bytes, file.size_bytes)
                path = f"{file.path}/{member.path}"
                members.append(LogFile(path, member.size_bytes, partial(holder.open, member)))
    except ARCHIVE_ERRORS:
        raise UnreadableLog(f"{file.path} is a damaged or incomplete archive.") from None
    return members


def _is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


def _gzip_start(stream: BinaryIO) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(stream.read(2**16), tarfile.BLOCKSIZE)
    except zlib.error:
        return b""
    finally:
        stream.seek(0)


def _zip_members(stream: BinaryIO) -> Iterator[LogFile | None]:
    archive = zipfile.ZipFile(cast(BinaryIO, _ShortReads(stream, _MAX_ZIP_DIRECTORY_BYTES)))
    for member in archive.infolist():
        opener = partial(_open_zipped, archive, member)
        is_folder = member.filename.endswith("/")
        yield None if is_folder else LogFile(member.filename, member.file_size, opener)


def _open_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> BinaryIO:
    # Other methods inflate a whole block at once, whatever size the header claims.
    is_bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not is_bounded or member.flag_bits & 1:
        raise UnreadableLog("Only stored and deflated zip files without a password can be read.")
    return cast(BinaryIO, archive.open(member))


def _tar_members(stream: BinaryIO) -> Iterator[LogFile | None]:
    headers: Any = _ShortReads(stream, _MAX_TAR_HEADER_BYTES)
    with tarfile.open(fileobj=headers, mode="r:") as archive:
        for member in archive:
            if member.size < 0 or member.issparse():
                raise tarfile.ReadError
            opener = partial(_open_span, stream, member.offset_data, member.size)
            # A folder or link may claim a size too, but only a file's is skipped over.
            has_data = member.isreg() or member.type not in tarfile.SUPPORTED_TYPES
            yield LogFile(member.name, member.size, opener) if has_data else None


class _ShortReads:
    """zipfile reads its directory whole, and tarfile a long name, at whatever size is claimed."""

    def __init__(self, stream: BinaryIO, max_bytes: int) -> None:
        self._stream, self._max_bytes = stream, max_bytes
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self._max_bytes:
            raise OverflowError
        return self._stream.read(self._max_bytes if size < 0 else size)


def _open_span(stream: BinaryIO, start: int, size_bytes: int) -> BinaryIO:
    return io.BufferedReader(_Span(stream, start, start + size_bytes))


class _Span(io.RawIOBase):
    def __init__(self, stream: BinaryIO, start: int, end: int) -> None:
        self._stream, self._position, self._end = stream, start, end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._stream.seek(self._position)
        data = self._stream.read(min(len(buffer), self._end - self._position))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

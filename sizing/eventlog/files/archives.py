"""The log files in an archive, within the limits on logs."""

import gzip
import tarfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO, cast

from sizing.base import archives
from sizing.eventlog.files.log_file import MAX_FILES, LogFile, UnreadableLog, check_unpacked_size

_MAX_ZIP_DIRECTORY_BYTES = MAX_FILES * 500


def members_of(file: LogFile) -> list[LogFile] | None:
    """List an archive's files, or None if it is none. They share a stream: read one at a time."""
    with ExitStack() as opened:
        stream = opened.enter_context(file.open())
        start = stream.read(tarfile.BLOCKSIZE)
        stream.seek(0)
        if archives.is_zip(start):
            entries = archives.zip_entries(stream, _MAX_ZIP_DIRECTORY_BYTES)
        elif archives.is_tar(start):
            entries = archives.tar_entries(stream)
        elif start.startswith(archives.GZIP_START) and archives.is_tar(_gzip_start(stream)):
            entries = archives.tar_entries(cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb")))
        else:
            return None
        holder = _Holder()
        members = _within_limits(file, entries, holder)
        weakref.finalize(holder, opened.pop_all().close)
        return members


class _Holder:
    """Keeps an archive's stream open for as long as any of its members is about."""

    def open(self, opener: Callable[[], BinaryIO]) -> BinaryIO:
        try:
            return opener()
        except archives.UnsupportedZip:
            message = "Only stored and deflated zip files without a password can be read."
            raise UnreadableLog(message) from None


def _within_limits(
    file: LogFile, entries: Iterator[archives.Entry], holder: _Holder
) -> list[LogFile]:
    members, unpacked_bytes = [], 0
    try:
        for count, (name, size_bytes, opener) in enumerate(entries, 1):
            if count > MAX_FILES:
                raise UnreadableLog(f"{file.path} holds more than {MAX_FILES:,} entries.")
            if opener:
                unpacked_bytes += size_bytes
                check_unpacked_size(file.path, unpacked_bytes, file.size_bytes)
                path = f"{file.path}/{name}"
                members.append(LogFile(path, size_bytes, partial(holder.open, opener)))
    except archives.ARCHIVE_ERRORS:
        raise UnreadableLog(f"{file.path} is a damaged or incomplete archive.") from None
    return members


def _gzip_start(stream: BinaryIO) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(stream.read(2**16), tarfile.BLOCKSIZE)
    except zlib.error:
        return b""
    finally:
        stream.seek(0)

"""Spark's codecs, told by their first bytes. Its lz4, snappy and lzf use Java's own framing."""

import gzip
import struct
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader

import zstandard

from sizing.base.archives import GZIP_START

_CHUNK_BYTES = 2**17
# The largest block that lz4-java writes; Spark's default for every codec is 32 KiB.
_MAX_BLOCK_BYTES = 2**25
_LZ4_START = b"LZ4Block"
_LZ4_HEADER = struct.Struct("<8sBIII")
_LZ4_STORED = 1
_SNAPPY_START = b"\x82SNAPPY\x00"
_SNAPPY_HEADER_BYTES = 16
_LZF_START = b"ZV"
_LZF_HEADER = struct.Struct(">2sBH")


class BrokenStream(Exception):
    """The data is damaged or cut short; what came before it stands."""


def chunks_of(stream: BufferedReader) -> Iterator[bytes]:
    start = stream.peek(_SNAPPY_HEADER_BYTES)
    decode = next((each for magic, each in _CODECS.items() if start.startswith(magic)), _plain)
    try:
        yield from decode(stream)
    except (zstandard.ZstdError, zlib.error, gzip.BadGzipFile, EOFError, struct.error):
        raise BrokenStream from None


def _plain(stream: BufferedReader) -> Iterator[bytes]:
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def _gzip(stream: BufferedReader) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=stream, mode="rb") as reader:
        while chunk := reader.read1(_CHUNK_BYTES):
            yield chunk


def _zstd(stream: BufferedReader) -> Iterator[bytes]:
    reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
    while chunk := reader.read1(_CHUNK_BYTES):
        yield chunk


def _block(stream: BufferedReader, size_bytes: int) -> bytes:
    if size_bytes > _MAX_BLOCK_BYTES or len(block := stream.read(size_bytes)) < size_bytes:
        raise BrokenStream
    return block


def _lz4(stream: BufferedReader) -> Iterator[bytes]:
    import cramjam

    while header := stream.read(_LZ4_HEADER.size):
        magic, token, packed_bytes, size_bytes, _ = _LZ4_HEADER.unpack(header)
        if magic != _LZ4_START or size_bytes > _MAX_BLOCK_BYTES:
            raise BrokenStream
        block = _block(stream, packed_bytes)
        if token >> 4 == _LZ4_STORED:
            yield block
            continue
        try:
            yield bytes(cramjam.lz4.decompress_block(struct.pack("<I", size_bytes) + block))
        except cramjam.DecompressionError:
            raise BrokenStream from None


def _snappy(stream: BufferedReader) -> Iterator[bytes]:
    import cramjam

    while header := stream.read(4):
        if header == _SNAPPY_START[:4]:
            _block(stream, _SNAPPY_HEADER_BYTES - 4)
            continue
        block = _block(stream, struct.unpack(">I", header)[0])
        try:
            if cramjam.snappy.decompress_raw_len(block) > _MAX_BLOCK_BYTES:
                raise BrokenStream
            yield bytes(cramjam.snappy.decompress_raw(block))
        except cramjam.DecompressionError:
            raise BrokenStream from None


def _lzf(stream: BufferedReader) -> Iterator[bytes]:
    while header := stream.read(_LZF_HEADER.size):
        magic, is_packed, packed_bytes = _LZF_HEADER.unpack(header)
        if magic != _LZF_START:
            raise BrokenStream
        if is_packed:
            (size_bytes,) = struct.unpack(">H", stream.read(2))
            yield _lzf_block(_block(stream, packed_bytes), size_bytes)
        else:
            yield _block(stream, packed_bytes)


def _lzf_block(packed: bytes, size_bytes: int) -> bytes:
    """Runs of literal bytes, and references to earlier output."""
    output, at, end = bytearray(), 0, len(packed)
    try:
        while at < end:
            control = packed[at]
            if control < 32:
                output += packed[at + 1 : at + control + 2]
                at += control + 2
                continue
            length = (control >> 5) + 2
            if length == 9:
                at += 1
                length += packed[at]
            distance = ((control & 31) << 8) + packed[at + 1] + 1
            at += 2
            if (start := len(output) - distance) < 0:
                raise BrokenStream
            if length <= distance:
                output += output[start : start + length]
            else:
                output += (output[start:] * (length // distance + 1))[:length]
    except IndexError:
        raise BrokenStream from None
    if len(output) != size_bytes:
        raise BrokenStream
    return bytes(output)


_CODECS: dict[bytes, Callable[[BufferedReader], Iterator[bytes]]] = {
    b"\x28\xb5\x2f\xfd": _zstd,
    _LZ4_START: _lz4,
    _SNAPPY_START: _snappy,
    _LZF_START: _lzf,
    GZIP_START: _gzip,
}

"""Compressed files, known by their first bytes."""

import gzip
import os
import sys
import zlib
from contextlib import suppress
from typing import IO, cast

from agents.limits import MAX_BODY_BYTES, MAX_PACKING, MIB

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile  # Python's own cannot read members packed with zstd.

__all__ = [
    "BOMB",
    "DAMAGE",
    "DAMAGED",
    "ZIP_MAGIC",
    "is_bomb",
    "opening_of",
    "room_for",
    "unpacked",
    "zipfile",
    "zstd",
]

ZIP_MAGIC = b"PK\x03\x04"
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)
DAMAGED = "the compressed file is damaged or cut short"
BOMB = (
    f"unpacks to over the limit of {MAX_BODY_BYTES // MIB} MiB and {MAX_PACKING} times its own size; "
    "if it is sound, unpack it first"
)

_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """The stream from its start, decompressed if gzip or zstd. Reading it may raise one of DAMAGE."""
    opening = opening_of(stream, len(_ZSTD_MAGIC))
    if opening.startswith(_GZIP_MAGIC):
        return cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb"))
    return cast("IO[bytes]", zstd.ZstdFile(stream)) if opening == _ZSTD_MAGIC else stream


def room_for(stream: IO[bytes]) -> int:
    """How many bytes this file may unpack to."""
    return max(MAX_BODY_BYTES, MAX_PACKING * stream.seek(0, os.SEEK_END))


def is_bomb(stream: IO[bytes], room: int | None = None) -> bool:
    """Whether a file unpacks past its limit. Unpacking is far quicker than parsing, so it comes first."""
    room = room_for(stream) if room is None else room
    if (plain := unpacked(stream)) is not stream:
        with suppress(*DAMAGE):  # Reading it will say so.
            while room >= 0 and (piece := plain.read(MIB)):
                room -= len(piece)
    return room < 0


def opening_of(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    opening = stream.read(size)
    stream.seek(0)
    return opening

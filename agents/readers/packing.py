"""Compressed files, known by their first bytes."""

import gzip
import sys
import zlib
from typing import IO, cast

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile  # Python's own cannot read members packed with zstd.

__all__ = ["DAMAGE", "DAMAGED", "ZIP_MAGIC", "opening_of", "unpacked", "zipfile", "zstd"]

ZIP_MAGIC = b"PK\x03\x04"
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)
DAMAGED = "the compressed file is damaged or cut short"

_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """From the start, and without gzip or zstd. Reading it may raise one of DAMAGE."""
    opening = opening_of(stream, len(_ZSTD_MAGIC))
    if opening.startswith(_GZIP_MAGIC):
        return cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb"))
    return cast("IO[bytes]", zstd.ZstdFile(stream)) if opening == _ZSTD_MAGIC else stream


def opening_of(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    opening = stream.read(size)
    stream.seek(0)
    return opening

"""Bytes to lines of text, whatever the compression and the Unicode encoding."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from agents.readers.problems import Problem

_GZIP_MAGIC = b"\x1f\x8b"
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_ASCII = re.compile(rb"[\x80-\xff]{4}")


def lines_of(stream: IO[bytes]) -> Iterator[str | Problem]:
    """Each line, or a problem in its place. Only LF ends a line: U+2028 and its kin are content."""
    number = 0
    try:
        if _opening(stream).startswith(_GZIP_MAGIC):
            stream = gzip.GzipFile(fileobj=stream, mode="rb")  # type: ignore[assignment]
        encoding = json.detect_encoding(_opening(stream))
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        text = io.TextIOWrapper(stream, encoding, errors, newline="\n")
        try:
            for number, line in enumerate(text, 1):
                # Files joined end to end keep their byte order marks.
                yield _windows_text(line, number) if _UNDECODED.search(line) else line.lstrip("\ufeff")
        finally:
            if not stream.closed:
                text.detach()  # The caller owns the stream.
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield Problem("the gzip file is damaged or cut short", line=number + 1)


def _opening(stream: IO[bytes]) -> bytes:
    opening = stream.read(4)
    stream.seek(0)
    return opening


def _windows_text(line: str, number: int) -> str | Problem:
    """Read a line that is not UTF-8 as Windows-1252, but only where it makes sense as such."""
    raw = line.encode("utf-8", "surrogateescape")
    partly_utf8 = not _UNDECODED.sub("", line).isascii()
    if not partly_utf8 and not _NOT_ASCII.search(raw):
        reading = from_bytes(raw, cp_isolation=["cp1252"], threshold=0.1).best()
        if reading is not None:
            return str(reading)
    return Problem("is not UTF-8 text; save the file as UTF-8", line=number)

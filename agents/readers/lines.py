"""Decoding a file's bytes into lines of text, whatever its compression and encoding."""

import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice
from typing import IO, cast

from agents.readers.problems import BadInputError, Problem
from agents.text.limits import MAX_BODY_BYTES, MAX_PACKING, MIB

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile  # Python's own cannot read members packed with zstd.

__all__ = ["zipfile", "zstd"]

ZIP_MAGIC = b"PK\x03\x04"
DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError)
DAMAGED = "the compressed file is damaged or cut short"
BOMB = (
    f"unpacks to over the limit of {MAX_BODY_BYTES // MIB} MiB and {MAX_PACKING} times its own size; "
    "if it is sound, unpack it first"
)

_GZIP_MAGIC = b"\x1f\x8b"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


PIECE_CHARACTERS = 2**16

# Each further candidate makes more guesses wrong: with the Baltic one, a short French text is misread.
_LATIN = ("cp1250", "cp1252", "cp1254", "mac-roman")
_OTHER_ALPHABETS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp874")
_WORD_WITHOUT_ASCII = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\xff]{2,}+(?![A-Za-z])")
# Encodings that are detected only to be refused, since their bytes often pass for damaged UTF-8.
_EAST_ASIAN = ("cp932", "cp949", "gb18030")
_SAMPLE_LINES = 100
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_BLANK_OR_FENCE = re.compile(r"\s*+(```\w*\s*)?")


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
        with suppress(*DAMAGE):  # The damage is reported when the file is read.
            while room >= 0 and (piece := plain.read(MIB)):
                room -= len(piece)
    return room < 0


def opening_of(stream: IO[bytes], size: int) -> bytes:
    stream.seek(0)
    opening = stream.read(size)
    stream.seek(0)
    return opening


def text_of(stream: IO[bytes], source: str = "") -> str:
    """The whole text of a file. Raises BadInputError."""
    lines = [Problem(BOMB)] if is_bomb(stream) else list(lines_of(stream))
    if problems := [replace(line, source=source) for line in lines if isinstance(line, Problem)]:
        raise BadInputError(*problems[:5])
    return "".join(map(str, lines))


def lines_of(stream: IO[bytes], longest: int = -1) -> Iterator[str | Problem]:
    """Each line, or a problem in its place. Only LF ends a line: U+2028 and its kin are content.

    A line of more than `longest` characters comes in pieces, and a problem stands for all the rest of it.
    """
    number, encoding = 1, None
    try:
        for line in (lines := _unicode_lines(stream, longest)):
            try:
                if not line.isascii():
                    encoding = encoding or _encoding_of(stream)
                    # Western text never passes for UTF-8 by chance, so such a line came from another file.
                    is_utf8 = encoding == "cp1252" and _DECODED.search(line)
                    line = _as_bytes(line).decode("utf-8" if is_utf8 else encoding)
            except UnicodeError:
                is_ended = line.endswith("\n") or any(rest.endswith("\n") for rest in lines)
                cause = "is not UTF-8 text; save the file as UTF-8"
                yield Problem(cause, line=number, unfinished=not is_ended)
                number += 1
            else:
                yield line.lstrip("\ufeff")  # Files joined end to end keep their byte order marks.
                number += line.endswith("\n")
    except DAMAGE:
        yield Problem(DAMAGED, line=number, unfinished=True)


def has_content(line: str) -> bool:
    """Whether a line is neither blank nor a Markdown fence, which comes with text copied from a chat."""
    return not _BLANK_OR_FENCE.fullmatch(line)


def _unicode_lines(stream: IO[bytes], longest: int) -> Iterator[str]:
    plain = unpacked(stream)
    encoding = json.detect_encoding(opening_of(plain, 4))
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    text = io.TextIOWrapper(plain, encoding, errors, newline="\n")
    try:
        while line := text.readline(longest):
            yield line
    finally:
        if not plain.closed:
            text.detach()  # The caller owns the stream.


def _encoding_of(stream: IO[bytes]) -> str:
    """Guess the encoding from the first non-ASCII lines. Beside sound UTF-8, a stray byte is only damage."""
    place, lines = stream.tell(), list[str]()
    with suppress(*DAMAGE):  # The damage is reported when the file is read.
        lines += islice(filterfalse(str.isascii, _unicode_lines(stream, PIECE_CHARACTERS)), _SAMPLE_LINES)
    stream.seek(place)
    text = "".join(lines)
    if not (stray := len(_UNDECODED.findall(text))) or stray <= len(_DECODED.findall(text)):
        return "utf-8"
    import chardet  # Slow to load, and seldom needed.

    sample = _as_bytes(text.replace("\r", "\n"))
    pages = _LATIN + _OTHER_ALPHABETS if _WORD_WITHOUT_ASCII.search(sample) else _LATIN
    best = chardet.detect(sample, include_encodings=pages + _EAST_ASIAN, compat_names=False)["encoding"]
    return best if best and best in pages else "utf-8"


def _as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")

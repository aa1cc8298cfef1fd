"""Bytes to lines of text, whatever the compression and the Unicode encoding."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from agents.readers.packing import DAMAGE, DAMAGED, opening_of, unpacked
from agents.readers.problems import Problem

PIECE_CHARACTERS = 2**16

_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK_OR_FENCE = re.compile(r"\s*+(```\w*\s*)?")
_NOT_ASCII = re.compile(rb"[\x80-\xff]{4}")
# Mac Roman's accents and quotes, where Windows-1252 would put a capital or a dagger inside a word.
_MAC_ROMAN = re.compile(
    rb"[a-z][\x8a\x8c\x8e\x9f\xd3\xd5]|[A-Za-z][\x87-\x89\x8d\x8f\x90]|[A-Z][\x8a\x8e\x9f][a-z]"
    rb"|[\x83\x87-\x89][a-z]| \x88 |[a-z]\x8b[a-z]|[ct]i\x97n\b"
)
_TWO_BYTE_TEXT = re.compile(rb"[\x80-\xff]{3}|\x81")


def lines_of(stream: IO[bytes], longest: int = -1) -> Iterator[str | Problem]:
    """Each line, or a problem in its place. Only LF ends a line: U+2028 and its kin are content.

    A line of more than `longest` characters comes in pieces.
    """
    number, is_mac = 1, False
    try:
        plain = unpacked(stream)
        encoding = json.detect_encoding(opening_of(plain, 4))
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        text = io.TextIOWrapper(plain, encoding, errors, newline="\n")
        try:
            while line := text.readline(longest):
                if _UNDECODED.search(line):
                    is_mac = is_mac or _is_mac_roman(line)
                    yield _legacy_text(line, number, is_mac=is_mac)
                else:
                    yield line.lstrip("\ufeff")  # Files joined end to end keep their byte order marks.
                number += line.endswith("\n")
        finally:
            if not plain.closed:
                text.detach()  # The caller owns the stream.
    except DAMAGE:
        yield Problem(DAMAGED, line=number, unfinished=True)


def has_content(line: str) -> bool:
    """Neither blank nor a Markdown fence, which comes along with text copied from a chat."""
    return not _BLANK_OR_FENCE.fullmatch(line)


def _is_mac_roman(line: str) -> bool:
    raw = line.encode("utf-8", "surrogateescape")
    return (
        bool(_MAC_ROMAN.search(raw)) and not _TWO_BYTE_TEXT.search(raw) and _UNDECODED.sub("", line).isascii()
    )


def _legacy_text(line: str, number: int, *, is_mac: bool) -> str | Problem:
    """Read a line that is not UTF-8 as Mac Roman or Windows-1252, but only where it makes sense as such."""
    raw = line.encode("utf-8", "surrogateescape")
    partly_utf8 = not _UNDECODED.sub("", line).isascii()
    if not partly_utf8 and not _NOT_ASCII.search(raw):
        if is_mac:
            return raw.decode("mac_roman")
        reading = from_bytes(raw, cp_isolation=["cp1252"], threshold=0.1).best()
        if reading is not None:
            return str(reading)
    return Problem(
        "is not UTF-8 text; save the file as UTF-8", line=number, unfinished=not line.endswith("\n")
    )

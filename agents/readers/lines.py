"""Bytes to lines of text, whatever the compression and the Unicode encoding."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from agents.readers.packing import DAMAGE, DAMAGED, opening_of, unpacked
from agents.readers.problems import Problem

_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK_OR_FENCE = re.compile(r"\s*+(```\w*\s*)?")
_NOT_ASCII = re.compile(rb"[\x80-\xff]{4}")


def lines_of(stream: IO[bytes], longest: int = -1) -> Iterator[str | Problem]:
    """Each line, or a problem in its place. Only LF ends a line: U+2028 and its kin are content.

    A line of more than `longest` characters comes in pieces.
    """
    number = 1
    try:
        plain = unpacked(stream)
        encoding = json.detect_encoding(opening_of(plain, 4))
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        text = io.TextIOWrapper(plain, encoding, errors, newline="\n")
        try:
            while line := text.readline(longest):
                # Files joined end to end keep their byte order marks.
                yield _windows_text(line, number) if _UNDECODED.search(line) else line.lstrip("\ufeff")
                number += line.endswith("\n")
        finally:
            if not plain.closed:
                text.detach()  # The caller owns the stream.
    except DAMAGE:
        yield Problem(DAMAGED, line=number, unfinished=True)


def has_content(line: str) -> bool:
    """Neither blank nor a Markdown fence, which comes along with text copied from a chat."""
    return not _BLANK_OR_FENCE.fullmatch(line)


def _windows_text(line: str, number: int) -> str | Problem:
    """Read a line that is not UTF-8 as Windows-1252, but only where it makes sense as such."""
    raw = line.encode("utf-8", "surrogateescape")
    partly_utf8 = not _UNDECODED.sub("", line).isascii()
    if not partly_utf8 and not _NOT_ASCII.search(raw):
        reading = from_bytes(raw, cp_isolation=["cp1252"], threshold=0.1).best()
        if reading is not None:
            return str(reading)
    return Problem(
        "is not UTF-8 text; save the file as UTF-8", line=number, unfinished=not line.endswith("\n")
    )

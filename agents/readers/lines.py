"""Bytes to lines of text, whatever the compression and the encoding."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from agents.readers.packing import BOMB, DAMAGE, DAMAGED, is_bomb, opening_of, unpacked
from agents.readers.problems import BadInputError, Problem

PIECE_CHARACTERS = 2**16

# Each further candidate makes more guesses wrong: with the Baltic one, a short French text is misread.
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "mac-roman")
# Recognised only to be refused, since their bytes often pass for damaged UTF-8.
_EAST_ASIAN = ("cp932", "cp949", "gb18030")
_SAMPLE_LINES = 100
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_BLANK_OR_FENCE = re.compile(r"\s*+(```\w*\s*)?")


def text_of(stream: IO[bytes], source: str = "") -> str:
    """All of a file, or BadInputError."""
    lines = [Problem(BOMB)] if is_bomb(stream) else list(lines_of(stream))
    if problems := [replace(line, source=source) for line in lines if isinstance(line, Problem)]:
        raise BadInputError(*problems[:5])
    return "".join(map(str, lines))


def lines_of(stream: IO[bytes], longest: int = -1) -> Iterator[str | Problem]:
    """Each line, or a problem in its place. Only LF ends a line: U+2028 and its kin are content.

    A line of more than `longest` characters comes in pieces, and a problem stands for all the rest of it.
    """
    number, code_page = 1, None
    try:
        for line in (lines := _unicode_lines(stream, longest)):
            try:
                if _is_undecoded(line):
                    code_page = code_page or _code_page_of(stream)
                    # Beside sound UTF-8, a stray byte is damage.
                    line = _as_bytes(line).decode("utf-8" if _DECODED.search(line) else code_page)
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
    """Neither blank nor a Markdown fence, which comes along with text copied from a chat."""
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


def _code_page_of(stream: IO[bytes]) -> str:
    """Judged by the lines that are not UTF-8, wherever in the file they stand."""
    import chardet  # Slow to load, and seldom needed.

    place = stream.tell()
    lines = islice(filter(_is_undecoded, _unicode_lines(stream, PIECE_CHARACTERS)), _SAMPLE_LINES)
    sample = _as_bytes("".join(lines).replace("\r", "\n"))
    stream.seek(place)
    guess = chardet.detect(sample, include_encodings=_CODE_PAGES + _EAST_ASIAN, compat_names=False)[
        "encoding"
    ]
    return guess if guess in _CODE_PAGES else "utf-8"


def _is_undecoded(line: str) -> bool:
    return not line.isascii() and bool(_UNDECODED.search(line))


def _as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")

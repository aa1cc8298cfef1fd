"""A file's records, whether it holds JSON, a table, an archive or protobuf."""

from collections.abc import Iterator
from itertools import islice
from typing import IO

from agents.readers.formats.inspect_ai import records_in_archive
from agents.readers.formats.saved_otlp import may_be_protobuf, records_in_protobuf
from agents.readers.lines import (
    BOMB,
    DAMAGE,
    DAMAGED,
    PIECE_CHARACTERS,
    ZIP_MAGIC,
    has_content,
    is_bomb,
    lines_of,
    opening_of,
    room_for,
    unpacked,
)
from agents.readers.problems import Problem
from agents.readers.records import Record, records_in
from agents.readers.tables.summaries import summaries_in

_OPENING_BYTES = 2**14
_LINES_TO_SNIFF = 5
_UNREADABLE = "?"
_MAX_PROTOBUF_BYTES = 2**30


def contents_of(stream: IO[bytes]) -> Iterator[Record | Problem] | None:
    """Read a file's records; None where its format is not recognised."""
    if is_bomb(stream):
        return iter([Problem(BOMB)])
    room = room_for(stream)
    try:
        plain = unpacked(stream)
        opening = opening_of(plain, _OPENING_BYTES)
        if opening.startswith(ZIP_MAGIC):
            return records_in_archive(plain, room)
        if may_be_protobuf(opening):
            return records_in_protobuf(plain.read(_MAX_PROTOBUF_BYTES))
    except DAMAGE:
        if not any(isinstance(line, str) for line in islice(lines_of(stream), 1)):
            return iter([Problem(DAMAGED, unfinished=True)])
    first = _first_lines(stream)
    if first and not _opens_as_json(first[0]):
        if (table := summaries_in(stream)) is not None:
            return table
        # The first line of a log may be the broken one.
        is_misencoded = first[0] == _UNREADABLE and opening_of(stream, 1) in (b"{", b"[")
        if not is_misencoded and not any(line.startswith('{"') for line in first):
            return None
    return records_in(lines_of(stream, PIECE_CHARACTERS))


def _first_lines(stream: IO[bytes]) -> list[str]:
    pieces = (piece if isinstance(piece, str) else _UNREADABLE for piece in lines_of(stream, _OPENING_BYTES))
    return list(islice(filter(has_content, map(str.strip, pieces)), _LINES_TO_SNIFF))


def _opens_as_json(line: str) -> bool:
    return line.lstrip("[ \t\r\x00\x1e")[:1] in ("{", "]", "")

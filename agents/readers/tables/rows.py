"""A table's rows, as records keyed by column."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO, Any

from agents.readers.lines import PIECE_CHARACTERS, has_content, lines_of
from agents.readers.problems import Problem
from agents.readers.records import Record
from agents.readers.tables.cells import Habits, plain_figures, says_nothing, texts_in, unguarded
from agents.readers.tables.header import ROWS_ABOVE_HEADER, Columns, Header, plain_heading
from agents.readers.tables.splitting import split_rows
from agents.readers.tables.units import check_unit, share_of, zone_of

OTHER_COLUMNS = "metadata"

_AFTER_LONE_CR = re.compile(r"(?<=\r)(?!\n)")
_RULE = re.compile(r":?-{3,}:?")


def opening_lines(stream: IO[bytes]) -> list[str]:
    return list(islice(_lines(stream, [], PIECE_CHARACTERS), 2 * ROWS_ABOVE_HEADER))


def rows_in(
    stream: IO[bytes], header: Header, columns: Columns, split: Callable[[str], list[str]] = texts_in
) -> Iterator[Record | Problem]:
    """A table's rows as records. It is read twice, so a late row can settle an early one in little memory."""
    habits: defaultdict[str, Habits] = defaultdict(Habits)
    for row in _rows(stream, header):
        for name, cell in zip(header.names, row.value if isinstance(row, Record) else [], strict=False):
            if name and columns[name].holds not in ("text", "texts"):
                habits[name].learn(plain_figures(cell))

    def meaning(name: str, heading: str, cell: str) -> Any:
        match columns[name].holds:
            case "text":
                return cell
            case "texts":
                return split(cell)
            case "time":
                return habits[name].time(plain_figures(cell), zone_of(heading))
            case "share":
                return share_of(habits[name].number(cell), "%" if "%" in cell else heading)
            case holds:
                check_unit(heading)
                return habits[name].number(cell, is_whole=holds == "count")

    for row in _rows(stream, header):
        yield row if isinstance(row, Problem) else _record(row, header, columns, meaning)


def _record(
    row: Record, header: Header, columns: Columns, meaning: Callable[[str, str, str], Any]
) -> Record | Problem:
    fields: dict[str, Any] = {}
    for name, heading, cell in zip(header.names, header.headings, row.value, strict=False):
        if name is None:
            if cell and heading:
                fields.setdefault(OTHER_COLUMNS, {})[heading] = cell
        elif cell and (columns[name].holds == "text" or not says_nothing(cell)):
            try:
                value = meaning(name, heading, cell)
            except ValueError as error:
                return Problem(str(error), name, line=row.line)
            fields[name] = fields[name] + value if name in fields else value
    return Record(fields, row.line)


def _lines(stream: IO[bytes], unreadable: list[Problem], longest: int = -1) -> Iterator[str]:
    for line in lines_of(stream, longest):
        if isinstance(line, Problem):
            unreadable.append(line)
            yield "\n"
        else:
            yield from filter(None, _AFTER_LONE_CR.split(line))


def _rows(stream: IO[bytes], header: Header) -> Iterator[Record | Problem]:
    """The cells of each row that has any, with the line on which it starts."""
    unreadable: list[Problem] = []
    lines = islice(_lines(stream, unreadable), header.line, None)
    width, plain = len(header.headings), [plain_heading(one) for one in header.headings]
    for row in split_rows(lines, header):
        if isinstance(row, Problem):
            yield row
            continue
        cells, line = row.value, row.line
        if width == 1:  # With one column, a comma is part of the sentence.
            cells = [f"{header.delimiter} ".join(filter(None, cells))]
        cells = [unguarded(cell) for cell in cells]
        is_header_again = bool(cells) and plain_heading(cells[0]) == plain[0] and _same(cells, plain)
        if unreadable:
            yield from unreadable
            unreadable.clear()
        elif any(cells[width:]):
            yield Problem("has more cells than the header; put quotes around the text", line=line)
        elif any(has_content(cell) and not _RULE.fullmatch(cell) for cell in cells) and not is_header_again:
            yield Record(cells, line)
    yield from unreadable


def _same(cells: list[str], plain: list[str]) -> bool:
    return [plain_heading(cell) for cell in cells] == plain

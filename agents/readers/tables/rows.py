"""Finding a table's header and delimiter, and reading its rows as records keyed by column."""

import csv
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any, Literal

from agents.readers.lines import PIECE_CHARACTERS, has_content, lines_of
from agents.readers.problems import Problem
from agents.readers.records import Record
from agents.readers.tables.cells import (
    ColumnFormat,
    check_unit,
    plain_figures,
    says_nothing,
    share_of,
    texts_in,
    unguarded,
    zone_of,
)

DELIMITERS = ",;\t|"
ROWS_ABOVE_HEADER = 20

_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]")
_SCORE = re.compile(r"score\s*:\s*(\S.*)", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


# Going back over lines is bounded, or a file of stray quotation marks would take quadratic time.
_REREADS_A_LINE = 20
_UNCLOSED = "has a quotation mark that is never closed"

csv.field_size_limit(2**26)


OTHER_COLUMNS = "metadata"

_AFTER_LONE_CR = re.compile(r"(?<=\r)(?!\n)")
_RULE = re.compile(r":?-{3,}:?")


@dataclass(frozen=True)
class Column:
    """A known column: the headings that name it, and what it holds."""

    headings: tuple[str, ...]
    """In lower case, with spaces between words. If a table has two of them, the one listed first wins."""
    holds: Literal["text", "texts", "time", "share", "count", "amount"] = "text"


Columns = Mapping[str, Column]


@dataclass(frozen=True)
class HeaderRow:
    """A table's header row, and the delimiter that it shows."""

    line: int
    delimiter: str
    headings: list[str]
    names: list[str | None]
    """The column that each heading stands for, where it is a known one."""

    @property
    def known(self) -> set[str]:
        return {name for name in self.names if name}


def plain_heading(heading: str) -> str:
    """Normalise a heading: `Key_Decisions (text)` gives `key decisions`."""
    return " ".join(_WORD_BREAK.sub(" ", _UNIT.sub("", heading[:200])).lower().split())


def score_named(heading: str) -> str | None:
    """The score that a heading names: `csat` for `score:csat`."""
    found = _SCORE.fullmatch(heading)
    return found[1] if found else None


def possible_headers(lines: Sequence[str], columns: Columns) -> Iterator[HeaderRow]:
    for number, line in enumerate(lines[:ROWS_ABOVE_HEADER], 1):
        for delimiter in DELIMITERS:
            if headings := cells_of(line, delimiter):
                yield HeaderRow(number, delimiter, headings, _names(headings, columns))


def find_header(lines: Sequence[str], columns: Columns, needs_any: set[str]) -> HeaderRow | None:
    """Find the header: the row that names most columns, since a title such as "Outcomes" names one too."""
    fitting = [header for header in possible_headers(lines, columns) if header.known & needs_any]
    return max(fitting, key=lambda header: len(header.known), default=None)


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return [
            cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        ]
    except csv.Error:
        return []


def _names(headings: list[str], columns: Columns) -> list[str | None]:
    plain = [plain_heading(heading) for heading in headings]
    names: list[str | None] = [None] * len(plain)
    for name, column in columns.items():
        if column.holds == "texts":  # Outcome 1, Outcome 2
            places = [at for at, one in enumerate(plain) if one.rstrip("0123456789 ") in column.headings]
        else:
            places = [plain.index(one) for one in column.headings if one in plain][:1]
        for at in places:
            names[at] = names[at] or name
    return names


class _Feed:
    """An iterator over lines that can be pushed back, so that a broken row never costs those after it."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._again: deque[str] = deque()
        self._allowance = 0
        self.taken: list[str] = []

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self._allowance += -1 if self._again else _REREADS_A_LINE
        self.taken.append(self._again.popleft() if self._again else next(self._lines))
        return self.taken[-1]

    def give_back(self, start: int) -> bool:
        if self._allowance <= 0:
            return False
        self._again.extendleft(reversed(self.taken[start:]))
        del self.taken[start:]
        return True


def split_rows(lines: Iterator[str], header: HeaderRow) -> Iterator[Record | Problem]:
    """The cells of each row below the header, with the line on which it starts."""
    feed = _Feed(lines)
    reader = csv.reader(feed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width = max(at for at, heading in enumerate(header.headings, 1) if heading)
    line, is_ragged = header.line + 1, False
    while True:
        line += len(feed.taken)
        feed.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # A line with all its cells is a row of its own, where a shorter one goes on with the cell.
            rows = (
                at
                for at, one in enumerate(feed.taken)
                if at and len(cells_of(one, header.delimiter)) >= width
            )
            if (start := next(rows, 0)) and feed.give_back(start):
                yield Problem(_UNCLOSED, line=line)
            elif "unexpected end" in str(error):
                yield Problem(_UNCLOSED, line=line, unfinished=True)
            else:
                yield Problem(f"is not valid CSV: {error}", line=line)
            continue
        is_short = len(cells) < width and has_content("".join(cells))
        # Where earlier rows leave out their last cells too, that is how the table is written.
        if is_short and not is_ragged and not feed.taken[-1].endswith(("\n", "\r")):
            cause = f"looks cut short, with {len(cells)} of {width} cells; if not, end it with a line break"
            yield Problem(cause, line=line, unfinished=True)
        else:
            is_ragged |= is_short
            yield Record(cells, line)


def opening_lines(stream: IO[bytes]) -> list[str]:
    return list(islice(_lines(stream, [], PIECE_CHARACTERS), 2 * ROWS_ABOVE_HEADER))


def rows_in(
    stream: IO[bytes], header: HeaderRow, columns: Columns, split: Callable[[str], list[str]] = texts_in
) -> Iterator[Record | Problem]:
    """A table's rows as records. It is read twice, so a late row can settle an early one in little memory."""
    habits: defaultdict[str, ColumnFormat] = defaultdict(ColumnFormat)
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
    row: Record, header: HeaderRow, columns: Columns, meaning: Callable[[str, str, str], Any]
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


def _rows(stream: IO[bytes], header: HeaderRow) -> Iterator[Record | Problem]:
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

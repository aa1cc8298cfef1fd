"""Finding a table's header, and with it the delimiter, below whatever title stands above it."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

DELIMITERS = ",;\t|"
ROWS_ABOVE_HEADER = 20

_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]")
_SCORE = re.compile(r"score\s*:\s*(\S.*)", re.IGNORECASE)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class Column:
    """A known column: the headings that name it, and what it holds."""

    headings: tuple[str, ...]
    """Lower case, with spaces between words. Of two that a table has, the earlier here counts."""
    holds: Literal["text", "texts", "time", "share", "count", "amount"] = "text"


Columns = Mapping[str, Column]


@dataclass(frozen=True)
class Header:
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
    """`Key_Decisions (text)` as `key decisions`."""
    return " ".join(_WORD_BREAK.sub(" ", _UNIT.sub("", heading[:200])).lower().split())


def score_named(heading: str) -> str | None:
    """The score that a heading names: `csat` for `score:csat`."""
    found = _SCORE.fullmatch(heading)
    return found[1] if found else None


def possible_headers(lines: Sequence[str], columns: Columns) -> Iterator[Header]:
    for number, line in enumerate(lines[:ROWS_ABOVE_HEADER], 1):
        for delimiter in DELIMITERS:
            if headings := cells_of(line, delimiter):
                yield Header(number, delimiter, headings, _names(headings, columns))


def find_header(lines: Sequence[str], columns: Columns, needs_any: set[str]) -> Header | None:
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

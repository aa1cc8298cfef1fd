"""Parsing a pasted or saved list of directives: an outline of lines, JSON, or a table with a header."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import IO, Annotated, Any

from agents.fields import Blankable, FleetName
from agents.readers.lines import has_content, text_of
from agents.readers.problems import Problem, validated
from agents.readers.records import Record, read_all, records_in
from agents.readers.tables.cells import BULLET
from agents.readers.tables.rows import (
    OTHER_COLUMNS,
    Column,
    HeaderRow,
    cells_of,
    find_header,
    opening_lines,
    possible_headers,
    rows_in,
)
from agents.text import shorten, storable
from directives.terms import Terms, is_only_a_label, kind_under

HEADING_OR_RULE = re.compile(r"\s*(?:(#+)\s|[-=*_]{3,}\s*$)")


_JSON_OPENING = re.compile(r'\s*(\{|\[\s*[{"\]])')
_COLUMNS = {
    "command": Column(
        (
            *("command", "commands", "directive", "directives", "directive text"),
            *("instruction", "instructions", "assignment", "assignments"),
        )
    ),
    "agent": Column(("agent", "agent name", "agent id", "assigned to", "assignee")),
    "kind": Column(("kind",)),
    "state": Column(("state", "status")),
    "priority": Column(("priority",)),
    "starts_at": Column(("starts at", "starts", "start", "start date", "from", "valid from"), "time"),
    "ends_at": Column(("ends at", "ends", "end", "end date", "until", "valid until"), "time"),
    "due_at": Column(("due at", "due", "due date", "due by", "deadline"), "time"),
}
_MAX_HEADING_WORDS = 3


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    hashes: int
    indent: int
    bulleted: bool
    after_gap: bool

    @property
    def depth(self) -> tuple[int, bool]:
        return self.indent, self.bulleted

    @property
    def title(self) -> str:
        return self.text.strip("*_:： ")

    @property
    def leads_in(self) -> bool:
        return self.text.rstrip("*_").endswith((":", "："))

    @property
    def is_heading(self) -> bool:
        is_label = is_only_a_label(self.title) and kind_under(self.title) is not None
        return bool(self.hashes) or self.leads_in or is_label


@dataclass(frozen=True)
class _Section:
    heading: _Line
    first: _Line

    def holds(self, line: _Line) -> bool:
        """Whether a line is in this section.

        A `#` heading reaches to the next of its level, and any other while lines look like its first.
        """
        if self.heading.hashes or line.hashes:
            return bool(self.heading.hashes) and not 0 < line.hashes <= self.heading.hashes
        if line.is_heading and line.depth <= self.heading.depth:
            return False
        is_parted = line.after_gap and line.depth <= self.heading.depth
        return line is self.first or (line.depth >= self.first.depth and not is_parted)


def items_in(numbered: Iterable[tuple[int, str]]) -> Iterator[Record]:
    lines = list(_lines(numbered))
    sections: list[_Section] = []
    for line, following in zip_longest(lines, lines[1:]):
        sections = [section for section in sections if section.holds(line)]
        if line.is_heading and following and (line.hashes or not following.hashes):
            sections.append(_Section(line, following))
        elif not line.hashes:
            yield Record(_item(line, [section.heading for section in sections]), line.number)


def _lines(numbered: Iterable[tuple[int, str]]) -> Iterator[_Line]:
    after_gap = False
    for number, raw in numbered:
        marks = HEADING_OR_RULE.match(raw)
        text = (raw[marks.end() :] if marks else BULLET.sub("", raw)).strip()
        if has_content(text):
            hashes, indent = len(marks[1]) if marks else 0, len(raw) - len(raw.lstrip())
            yield _Line(number, text, hashes, indent, text != raw.strip(), after_gap)
        after_gap = not has_content(text)


def _item(line: _Line, headings: list[_Line]) -> dict[str, str]:
    """One item's fields. A heading that is part of the sentence, as "Never share:" is, stays with it."""
    said = [kind for heading in headings if (kind := kind_under(heading.title))]
    openings = [
        heading.title
        for heading in headings
        if (heading.leads_in or kind_under(heading.title)) and not is_only_a_label(heading.title)
    ]
    # Under "Duties", each item's own wording still decides.
    return {"command": ": ".join([*openings, line.text])} | (
        {"kind": "avoid"} if said[-1:] == ["avoid"] else {}
    )


class ListedDirective(Terms):
    agent: Annotated[FleetName | None, Blankable] = None
    """Where a list names an agent, the directive is for that agent alone."""


def read_directives(stream: IO[bytes], source: str = "") -> list[ListedDirective]:
    """Read a whole list, or raise BadInputError: half a list would misjudge every session."""
    text = text_of(stream, source)
    records = _json_records(text) if _JSON_OPENING.match(text) else _text_records(text, stream)
    return read_all(records, listed_directive, source)


def listed_directive(value: Any) -> ListedDirective:
    return validated(ListedDirective, {"command": value} if isinstance(value, str) else value)


def _json_records(text: str) -> Iterator[Record | Problem]:
    for record in records_in(io.StringIO(text, newline="\n")):
        wrapper = record.value if isinstance(record, Record) and isinstance(record.value, dict) else {}
        inner = wrapper.get("directives", wrapper.get("items"))
        if isinstance(inner, list):
            yield from (Record(value, record.line or 1, index) for index, value in enumerate(inner))
        else:
            yield record


def _text_records(text: str, stream: IO[bytes]) -> Iterator[Record | Problem]:
    opening = [line if not HEADING_OR_RULE.match(line) else "" for line in opening_lines(stream)]
    header = find_header(opening, _COLUMNS, {"command"})
    candidates = possible_headers(opening, _COLUMNS)
    other = next(
        (one for one in candidates if "command" not in one.known and _heads_a_table(one, opening)), None
    )
    if header and _is_the_header(header, other, opening):
        yield from _table_records(list(rows_in(stream, header, _COLUMNS)))
    elif other:
        headings = shorten(", ".join(filter(None, other.headings)), 100)
        yield Problem(f"the header ({headings}) has no column named command or directive", line=other.line)
    else:
        yield from items_in(enumerate(io.StringIO(storable(text), newline=None), 1))


def _table_records(rows: list[Record | Problem]) -> Iterator[Record | Problem]:
    """The directives in a table's rows. A table of one column is a plain list, and may have headings."""
    plain = [row for row in rows if isinstance(row, Record) and row.value.keys() == {"command"}]
    if len(plain) == len(rows):
        return items_in((row.line or 1, row.value["command"]) for row in plain)
    return map(_from_row, rows)


def _from_row(row: Record | Problem) -> Record | Problem:
    if isinstance(row, Problem):
        return row
    fields = {key: value for key, value in row.value.items() if key != OTHER_COLUMNS}
    command = {"command": BULLET.sub("", fields["command"])} if "command" in fields else {}
    return replace(row, value=fields | command)


def _is_the_header(header: HeaderRow, other: HeaderRow | None, lines: list[str]) -> bool:
    """Whether a line is the table's header.

    The word "directives" may also be a title above another table, or stand in a sentence.
    """
    if len(header.known) > 1 or _heads_a_table(header, lines):
        return True
    is_alone = sum(map(bool, header.headings)) == 1
    is_set_off = header.line == 1 or not has_content(lines[header.line - 2].strip(",;\t\r\n"))
    return is_alone and is_set_off and not other


def _heads_a_table(header: HeaderRow, lines: list[str]) -> bool:
    """Whether a line is a table's header, and not a sentence with commas in it.

    A header has short headings, and rows of the same width below it.
    """
    headings = [heading for heading in header.headings if heading]
    if len(headings) < 2 or any(len(heading.split()) > _MAX_HEADING_WORDS for heading in headings):
        return False
    below = [cells_of(line, header.delimiter) for line in lines[header.line :] if line.strip()]
    is_even = bool(below) and len(below[0]) == len(header.headings)
    is_spaced_as_prose = f"{header.delimiter} " in lines[header.line - 1] and header.delimiter in ",;"
    if is_spaced_as_prose:
        return is_even and (header.names[0] in ("agent", "command") or 2 * len(header.known) > len(headings))
    # Below a one-column header, or in a plain list, a short sentence can look like unknown headings.
    return bool(header.known) or (is_even and all(len(row) == len(below[0]) for row in below[:3]))

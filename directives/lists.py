"""Lists of directives as people paste or save them: one a line, JSON, or a table with a header."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Annotated, Any

from agents.fields import Blankable, Name
from agents.readers.lines import lines_of
from agents.readers.problems import BadInputError, Problem, validated
from agents.readers.records import Record, read_all, records_in
from agents.text import storable
from directives.terms import Terms

_BULLET = re.compile(r"^\s*(?:[-*+]\s+|[•◦▪–]\s*|\(?\d{1,3}[.)]\s+)?(?:\[[ xX]\]\s+)?")
_HEADING_OR_RULE = re.compile(r"\s*(#+\s|[-=*_]{3,}\s*$)")
_JSON_OPENING = re.compile(r'\s*(\{|\[\s*[{"\]])')
_COLUMNS = {name: name for name in (*Terms.model_fields, "agent")} | {
    "directive": "command",
    "directives": "command",
    "due": "due_at",
    "due_date": "due_at",
}
_ROWS_ABOVE_HEADER = 10


class ListedDirective(Terms):
    agent: Annotated[Name | None, Blankable] = None
    """Where a list names an agent, the directive is for that agent alone."""


def read_directives(stream: IO[bytes], source: str = "") -> list[ListedDirective]:
    """The whole list, or BadInputError: half a list would misjudge every session."""
    lines = list(lines_of(stream))
    if problems := [replace(line, source=source) for line in lines if isinstance(line, Problem)]:
        raise BadInputError(*problems[:5])
    return read_all(_records("".join(map(str, lines))), listed_directive, source)


def listed_directive(value: Any) -> ListedDirective:
    return validated(ListedDirective, {"command": value} if isinstance(value, str) else value)


def _records(text: str) -> Iterator[Record | Problem]:
    if _JSON_OPENING.match(text):
        return _json_records(text)
    lines = list(io.StringIO(storable(text), newline=None))
    for number, line in enumerate(lines[:_ROWS_ABOVE_HEADER]):
        for delimiter in ",;\t":
            header = [_column(cell) for cell in next(csv.reader([line], delimiter=delimiter), [])]
            if "command" in header:
                return _table_records(lines[number + 1 :], header, delimiter, number + 1)
    commands = ("" if _HEADING_OR_RULE.match(line) else _BULLET.sub("", line).strip() for line in lines)
    return (Record(command, number) for number, command in enumerate(commands, 1) if command)


def _json_records(text: str) -> Iterator[Record | Problem]:
    for record in records_in(io.StringIO(text, newline="\n")):
        wrapper = record.value if isinstance(record, Record) and isinstance(record.value, dict) else {}
        inner = wrapper.get("directives", wrapper.get("items"))
        if isinstance(inner, list):
            yield from (Record(value, record.line or 1, index) for index, value in enumerate(inner))
        else:
            yield record


def _column(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\s-]+", "_", heading.strip().lower()))


def _table_records(
    lines: list[str], header: list[str | None], delimiter: str, header_line: int
) -> Iterator[Record | Problem]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in rows:
            line = header_line + rows.line_num
            if len(header) == 1:  # With one column, a comma is part of the sentence.
                cells = [f"{delimiter} ".join(cells)]
            if any(cell.strip() for cell in cells[len(header) :]):
                yield Problem("has more cells than the header; put quotes around the text", line=line)
            elif row := {
                name: cell for name, cell in zip(header, cells, strict=False) if name and cell.strip()
            }:
                yield Record(row, line)
    except csv.Error as error:
        yield Problem(f"is not valid CSV: {error}", line=header_line + rows.line_num)

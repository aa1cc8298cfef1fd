"""Lines of text to JSON records: one a line, a list of them, or documents one after another."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TypeVar

from agents.readers.problems import BadInputError, Problem

Read = TypeVar("Read")

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,\x00\x1a\x1e]*")
_LINES_TO_SNIFF = 20


@dataclass(frozen=True)
class Record:
    value: Any
    line: int
    position: int | None = None
    """Its index, where it came in a list."""


def read_each(
    records: Iterable[Record | Problem], read: Callable[[Any], Read], source: str = ""
) -> Iterator[Read | Problem]:
    """`read` of each record, or its problems with the place where it stands."""
    for record in records:
        if isinstance(record, Problem):
            yield replace(record, source=source)
            continue
        try:
            yield read(record.value)
        except BadInputError as error:
            within = "" if record.position is None else f"[{record.position}]."
            for problem in error.problems:
                yield Problem(problem.cause, f"{within}{problem.field}".rstrip("."), source, record.line)


def read_all(
    records: Iterable[Record | Problem], read: Callable[[Any], Read], source: str = ""
) -> list[Read]:
    """All of them, or BadInputError with every problem."""
    found = list(read_each(records, read, source))
    if problems := [item for item in found if isinstance(item, Problem)]:
        raise BadInputError(*problems)
    return [item for item in found if not isinstance(item, Problem)]


def records_in(lines: Iterable[str | Problem]) -> Iterator[Record | Problem]:
    """Each record, or a problem in its place. A broken one never costs those around it."""
    remaining = iter(lines)
    opening = list(islice(remaining, _LINES_TO_SNIFF))
    everything = chain(opening, remaining)
    if _is_one_a_line([line.rstrip() for line in opening if isinstance(line, str) and line.strip()]):
        for number, line in enumerate(everything, 1):
            yield from [line] if isinstance(line, Problem) else _Scanner(line.rstrip(), number).records()
        return
    document = []
    for line in everything:
        if isinstance(line, Problem):
            yield line
        # Something that is not JSON stands in, so that the record around the line is refused whole.
        document.append(line if isinstance(line, str) else "?\n")
    yield from _Scanner("".join(document), 1).records()


def _is_one_a_line(opening: list[str]) -> bool:
    """Judged on several lines, since the first may be the broken one."""
    if not opening or opening[0].strip() in ("{", "[", "[{"):
        return not opening
    whole = [line for line in opening if line.lstrip().startswith("{") and line.endswith("}")]
    return not opening[0].lstrip().startswith("[") and 2 * len(whole) >= len(opening)


class _Scanner:
    """Walks JSON text value by value, opening outer lists, to know the line on which each record starts."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self.line, self.at = text, line, 0
        self.position: int | None = None

    def records(self) -> Iterator[Record | Problem]:
        while self._skip_to_next():
            mark = self.text[self.at]
            if mark == ("[" if self.position is None else "]"):
                self.position = 0 if mark == "[" else None
                self._move_to(self.at + 1)
                continue
            yield self._read_one()
            if self.position is not None:
                self.position += 1
        if self.position is not None:
            yield Problem("the list is never closed; the file may be cut short", line=self.line)

    def _read_one(self) -> Record | Problem:
        found: Record | Problem
        try:
            value, end = _DECODER.raw_decode(self.text, self.at)
            found = Record(value, self.line, self.position)
        except json.JSONDecodeError as error:
            line = self.line + self.text.count("\n", self.at, error.pos)
            cause = f"is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}"
            found, end = Problem(cause, line=line), self._next_sibling()
        except RecursionError:
            found, end = Problem("is nested too deeply", line=self.line), self._next_sibling()
        except ValueError:
            found, end = Problem("holds a number too long to read", line=self.line), self._next_sibling()
        self._move_to(end)
        return found

    def _next_sibling(self) -> int:
        """After a broken record: the next object that starts a line at the same indentation."""
        indent = self.text[self.text.rfind("\n", 0, self.at) + 1 : self.at].replace("[", " ")
        found = self.text.find(f"\n{indent}{{", self.at) if not indent.strip() else -1
        if found < 0:
            self.position = None
        return len(self.text) if found < 0 else found

    def _skip_to_next(self) -> bool:
        gap = _BETWEEN_RECORDS.match(self.text, self.at)
        self._move_to(gap.end() if gap else self.at)
        return self.at < len(self.text)

    def _move_to(self, at: int) -> None:
        self.line += self.text.count("\n", self.at, at)
        self.at = at

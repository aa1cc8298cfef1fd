"""Walking JSON text value by value, so that a list of any length is never in memory whole."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from agents.limits import Gauge
from agents.readers.problems import Problem
from agents.text import TOO_DEEP

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\x00\x1a\x1e]|```\w*)*+")
_READ_AHEAD = 2**16
# An error this near the end may be a word or an escape that the next piece completes.
_LONGEST_WORD = len("-Infinity")
_DEEPEST_INDENT = 200


@dataclass(frozen=True)
class Record:
    value: Any
    line: int
    position: int | None = None
    """Its index, where it came in a list."""


class Scanner:
    """Opens outer lists, and knows the line on which each record starts."""

    def __init__(self, pieces: Iterable[str | Problem], line: int = 1) -> None:
        self._pieces = iter(pieces)
        self._text, self._at, self._line = "", 0, line
        self._columns_dropped = 0
        self._position: int | None = None
        self._unreadable: list[Problem] = []

    def records(self) -> Iterator[Record | Problem]:
        while self._skip_to_next():
            mark = self._text[self._at]
            if mark == ("[" if self._position is None else "]"):
                self._position = 0 if mark == "[" else None
                self._move_to(self._at + 1)
                continue
            found = self._read_one()
            yield from self._unreadable
            self._unreadable = []
            yield found
            if self._position is not None:
                self._position += 1
        yield from self._unreadable
        if self._position is not None:
            yield Problem(
                "the list is never closed; the file may be cut short", line=self._line, unfinished=True
            )

    def _read_one(self) -> Record | Problem:
        line = self._line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos >= len(self._text) - _LONGEST_WORD
                problem = self._not_json(error, ran_out)
                if ran_out and (excess := self._unread().excess):
                    problem = Problem(excess, line=line)
                elif ran_out and self._read_more():
                    continue
            except RecursionError:
                problem = Problem(TOO_DEEP, line=line)
            except ValueError:
                problem = Problem("holds a number too long to read", line=line)
            else:
                self._move_to(end)
                return Record(value, line, self._position)
            self._skip_to_sibling()
            return problem

    def _not_json(self, error: json.JSONDecodeError, ran_out: bool) -> Problem:
        column = error.colno + (self._columns_dropped if error.lineno == 1 else 0)
        cause = f"is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {column}"
        line = self._line + self._text.count("\n", self._at, error.pos)
        is_cut = ran_out and (
            error.msg.startswith("Unterminated") or not {*self._text[error.pos :]} & {*"]}"}
        )
        return Problem(cause + ("; it may be cut short" if is_cut else ""), line=line, unfinished=is_cut)

    def _skip_to_sibling(self) -> None:
        """After a broken record: to the next object that starts a line at the same indentation."""
        indent = self._text[self._text.rfind("\n", 0, self._at) + 1 : self._at].replace("[", " ")
        start = f"\n{indent}{{"
        while (found := -1 if indent.strip() else self._text.find(start, self._at)) < 0:
            self._move_to(max(self._at, len(self._text) - min(len(start), _DEEPEST_INDENT)))
            if not self._read_more():
                self._position, found = None, len(self._text)
                break
        self._move_to(found)

    def _skip_to_next(self) -> bool:
        while True:
            gap = _BETWEEN_RECORDS.match(self._text, self._at)
            self._move_to(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._at < len(self._text)

    def _move_to(self, at: int) -> None:
        self._line += self._text.count("\n", self._at, at)
        self._at = at

    def _unread(self) -> Gauge:
        gauge = Gauge()
        gauge.add(self._text[self._at :])
        return gauge

    def _read_more(self) -> bool:
        """At least doubles what is unread, so that a long record is decoded only a few times."""
        wanted, more = max(_READ_AHEAD, 3 * (len(self._text) - self._at)), []
        gauge = self._unread()
        for piece in self._pieces:
            if isinstance(piece, Problem):
                self._unreadable.append(piece)
            # Something that is not JSON stands in, so that the record around a bad line is refused whole.
            more.append(piece if isinstance(piece, str) else "?\n")
            gauge.add(more[-1])
            if (wanted := wanted - len(more[-1])) <= 0 or gauge.excess:
                break
        if more:
            keep = max(0, self._at - _DEEPEST_INDENT)
            line_start = self._text.rfind("\n", 0, keep) + 1
            self._columns_dropped = keep - line_start + (0 if line_start else self._columns_dropped)
            self._text, self._at = "".join([self._text[keep:], *more]), self._at - keep
        return bool(more)

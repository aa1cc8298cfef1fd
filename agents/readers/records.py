"""Lines of text to JSON records: one a line, a list of them, or documents one after another.

`json` decodes one record at a time. The streaming parsers refuse or change what logs hold, such as NaN and
half a surrogate pair, and can neither name a line nor go on after a broken record.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from agents.readers.problems import BadInputError, Problem
from agents.text import TOO_DEEP
from agents.text.limits import MAX_PROBLEMS_A_FILE, SizeMeter

Read = TypeVar("Read")

_LENIENT, _STRICT = json.JSONDecoder(strict=False), json.JSONDecoder()
# Replaces an unreadable line. It is invalid JSON even inside a string, so its record fails to parse.
_UNREADABLE = "\\?"
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\x00\x1a\x1e]|```\w*|\\\?)*+")
_READ_AHEAD = 2**18
# An error this near the end may be a word or an escape that the next piece completes.
_LONGEST_WORD = len("-Infinity")
_DEEPEST_INDENT = 200


@dataclass(frozen=True)
class Record:
    """A parsed value, and where it stands in its file."""

    value: Any
    line: int
    position: int | None = None
    """Its index, where it came in a list."""


def read_each(
    records: Iterable[Record | Problem], read: Callable[[Any], Read], source: str = ""
) -> Iterator[Read | Problem]:
    """Apply `read` to each record, yielding the result, or else its problems with their location."""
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
    """Apply `read` to every record, or raise BadInputError with every problem."""
    found = list(read_each(records, read, source))
    if problems := [item for item in found if isinstance(item, Problem)]:
        raise BadInputError(*problems)
    return [item for item in found if not isinstance(item, Problem)]


def records_in(pieces: Iterable[str | Problem]) -> Iterator[Record | Problem]:
    """Each record, or a problem in its place. After a broken one, reading goes on at the next one's line.

    `pieces` are lines, of which a long one may come in parts.
    """
    window, position = _Window(pieces), None
    while mark := window.next_mark():
        if mark == ("[" if position is None else "]"):
            position = 0 if mark == "[" else None
            window.move_to(window.at + 1)
            continue
        if not position:
            window.note_indent(is_listed=position == 0)
        line = window.line
        try:
            yield Record(window.decode(), line, position)
        except BadInputError as error:
            yield from error.problems
            if window.skip_record() in ("", "\n["):  # The end, or the next list.
                position = None
        position = None if position is None else position + 1
        while window.unreadable and (window.unreadable[0].line or 0) < window.line:
            yield window.unreadable.pop(0)
    yield from window.unreadable
    if position is not None:
        yield Problem(
            "the list is never closed; the file may be cut short", line=window.line, unfinished=True
        )


class _Window:
    """A sliding buffer over the text, with the current read position."""

    def __init__(self, pieces: Iterable[str | Problem]) -> None:
        self._pieces = iter(pieces)
        self._text, self._columns_dropped = "", 0
        self.at, self.line = 0, 1
        self.unreadable: list[Problem] = []
        self.note_indent(is_listed=False)

    def move_to(self, at: int) -> None:
        self.line += self._text.count("\n", self.at, at)
        self.at = at

    def next_mark(self) -> str:
        """The first character of whatever comes next; empty at the end of the text."""
        while True:
            gap = _BETWEEN_RECORDS.match(self._text, self.at)
            self.move_to(gap.end() if gap else self.at)
            if self.at < len(self._text) or not self._read_more():
                return self._text[self.at : self.at + 1]

    def note_indent(self, *, is_listed: bool) -> None:
        """Note where the next record can open: at this indent or less, or outside a list at the margin."""
        before = self._text[max(0, self.at - _DEEPEST_INDENT) : self.at].rpartition("\n")[2]
        indent = len(before) - len(before.lstrip(" \t["))
        margin = "" if is_listed else r"|\n[^\s}\]\\]"
        self._sibling = re.compile(rf"\n[ \t]{{0,{indent}}}[{{\[]{margin}")

    def decode(self) -> Any:
        # A text within a record may run over lines. A stray quotation mark must not take in the next record.
        decoder = _STRICT if self._text[self.at] == '"' else _LENIENT
        while True:
            try:
                value, end = decoder.raw_decode(self._text, self.at)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos >= len(self._text) - _LONGEST_WORD
                if not (ran_out and self._read_more()):
                    raise BadInputError(*self._why(error, ran_out)) from None
            except RecursionError:
                raise BadInputError(Problem(TOO_DEEP, line=self.line)) from None
            except ValueError:
                raise BadInputError(Problem("holds a number too long to read", line=self.line)) from None
            else:
                self.move_to(end)
                return value

    def skip_record(self) -> str:
        """Skip a broken record. Returns the opening of the next record's line."""
        while not (found := self._sibling.search(self._text, self.at)):
            self.move_to(max(self.at, len(self._text) - _DEEPEST_INDENT))
            if not self._read_more():
                break
        self.move_to(found.start() if found else len(self._text))
        return found[0] if found else ""

    def _why(self, error: json.JSONDecodeError, ran_out: bool) -> list[Problem]:
        if self._text.startswith(_UNREADABLE, error.pos) and self.unreadable:
            return []
        if self._sibling.search(self._text, self.at, len(self._text) if ran_out else error.pos + 1):
            return [Problem("is not valid JSON: it is cut short", line=self.line)]
        at = min(error.pos, len(self._text.rstrip())) if ran_out else error.pos
        line_start = self._text.rfind("\n", 0, at) + 1
        column = 1 + at - line_start + (0 if line_start else self._columns_dropped)
        cause = f"is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {column}"
        line = self.line + self._text.count("\n", self.at, at)
        is_cut = ran_out and (error.msg.startswith("Unterminated") or not {*self._text[at:]} & {*"]}"})
        return [Problem(cause + ("; it may be cut short" if is_cut else ""), line=line, unfinished=is_cut)]

    def _read_more(self) -> bool:
        """Read ahead by several times what is unread, so that a long record is decoded only a few times."""
        gauge, more = SizeMeter(), []
        gauge.add(self._text[self.at :])
        if gauge.excess:
            raise BadInputError(Problem(gauge.excess, line=self.line))
        wanted = max(_READ_AHEAD, 3 * (len(self._text) - self.at))
        for piece in self._pieces:
            if isinstance(piece, Problem) and len(self.unreadable) <= MAX_PROBLEMS_A_FILE:
                self.unreadable.append(piece)
            more.append(piece if isinstance(piece, str) else f"{_UNREADABLE}\n")
            gauge.add(more[-1])
            if (wanted := wanted - len(more[-1])) <= 0 or gauge.excess:
                break
        if more:
            keep = max(0, self.at - _DEEPEST_INDENT)
            line_start = self._text.rfind("\n", 0, keep) + 1
            self._columns_dropped = keep - line_start + (0 if line_start else self._columns_dropped)
            self._text, self.at = "".join([self._text[keep:], *more]), self.at - keep
        return bool(more)

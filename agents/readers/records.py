"""Lines of text to JSON records: one a line, a list of them, or documents one after another."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeVar

from agents.limits import Gauge
from agents.readers.lines import has_content
from agents.readers.problems import BadInputError, Problem
from agents.readers.scanner import Record, Scanner

__all__ = ["Record", "read_all", "read_each", "records_in"]

Read = TypeVar("Read")

_LINES_TO_SNIFF = 20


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


def records_in(pieces: Iterable[str | Problem]) -> Iterator[Record | Problem]:
    """Each record, or a problem in its place. A broken one never costs those around it.

    `pieces` are lines, of which a long one may come in parts.
    """
    remaining = iter(pieces)
    opening = list(islice(remaining, _LINES_TO_SNIFF))
    if "".join(one.strip()[:1] for one in opening if isinstance(one, str) and has_content(one)).startswith(
        "["
    ):
        yield from Scanner(chain(opening, remaining)).records()  # It may all be one line.
        return
    lines = _whole_lines(chain(opening, remaining))
    opening = list(islice(lines, _LINES_TO_SNIFF))
    if not _is_one_a_line([line.rstrip() for line in opening if isinstance(line, str) and has_content(line)]):
        yield from Scanner(chain(opening, lines)).records()
        return
    for number, line in enumerate(chain(opening, lines), 1):
        if isinstance(line, Problem):
            yield line
            continue
        for found in () if line.isspace() else Scanner([line.rstrip()], number).records():
            is_for_good = line.endswith("\n")
            yield replace(found, unfinished=False) if isinstance(found, Problem) and is_for_good else found


def _whole_lines(pieces: Iterable[str | Problem]) -> Iterator[str | Problem]:
    """A line with a piece that cannot be read is a problem as a whole."""
    parts: list[str] = []
    problem: Problem | None = None
    number, gauge = 1, Gauge()
    for piece in pieces:
        if isinstance(piece, Problem):
            problem, is_last = piece, not piece.unfinished
        elif not (parts or problem) and piece.endswith("\n"):
            number += 1
            yield piece
            continue
        else:
            is_last = piece.endswith("\n")
            if not problem:
                parts.append(piece)
                gauge.add(piece)
                problem = Problem(gauge.excess, line=number) if gauge.excess else None
        if is_last:
            yield replace(problem, unfinished=False) if problem else "".join(parts)
            parts, problem, number, gauge = [], None, number + 1, Gauge()
    if problem or parts:
        yield problem or "".join(parts)


def _is_one_a_line(opening: list[str]) -> bool:
    """Judged on several lines, since the first may be the broken one."""
    if not opening or opening[0].strip() == "{":
        return not opening
    whole = [line for line in opening if line.lstrip().startswith("{") and line.endswith("}")]
    return 2 * len(whole) >= len(opening)

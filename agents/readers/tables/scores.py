"""A table of the customer's own scores by session id: a score a row, or a score a column."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from agents.readers.lines import BOMB, ZIP_MAGIC, is_bomb, opening_of
from agents.readers.native import score_name_in
from agents.readers.problems import BadInputError, Problem, validated
from agents.readers.records import Record
from agents.readers.tables.cells import TOTALS, ColumnFormat, plain_figures, says_nothing
from agents.readers.tables.rows import (
    OTHER_COLUMNS,
    Column,
    HeaderRow,
    find_header,
    opening_lines,
    plain_heading,
    rows_in,
    score_named,
)
from agents.text.limits import MAX_PROBLEMS_A_FILE
from agents.text.values import Json
from agents.transcript import SentScore

# They are stored in one transaction, which other writers wait for.
MAX_SCORES_A_FILE = 50_000

_SHARED = {
    "agent": Column(("agent", "agent name")),
    "id": Column(("session id", "session", "conversation id", "run id", "id")),
    "comment": Column(("comment", "comments", "note", "notes", "remark", "remarks")),
}
_COLUMNS = _SHARED | {
    "name": Column(("score name", "metric", "name", "score")),
    "value": Column(("value", "score value")),
}
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+")
_NOT_A_SCORE = "; if this column holds no scores, remove it"


def read_scores(
    stream: IO[bytes], source: str, *, agent: str | None, is_known: Callable[[str], bool]
) -> list[SentScore]:
    """Every score in a table, or BadInputError. `agent` is for rows that name none."""
    scores: list[SentScore] = []
    problems: list[Problem] = []
    try:
        for found in _scores(stream, agent, is_known):
            if not isinstance(found, Problem):
                scores.append(found)
            elif len(problems) < MAX_PROBLEMS_A_FILE:
                problems.append(found)
            if len(scores) > MAX_SCORES_A_FILE:
                raise _too_many()
    except BadInputError as error:
        problems = list(error.problems)
    if problems or not scores:
        raise BadInputError(*(replace(one, source=source) for one in problems or [Problem("has no scores")]))
    return scores


def _too_many() -> BadInputError:
    return BadInputError(Problem(f"has more than {MAX_SCORES_A_FILE:,} rows or scores; split it"))


def _scores(
    stream: IO[bytes], agent: str | None, is_known: Callable[[str], bool]
) -> Iterator[SentScore | Problem]:
    header, columns = _layout(stream)
    if not agent and "agent" not in header.known:
        raise BadInputError(Problem("has no column named agent; add one, or choose the agent in the form"))
    rows = list(islice(rows_in(stream, header, _COLUMNS), MAX_SCORES_A_FILE + 1))
    if len(rows) > MAX_SCORES_A_FILE:
        raise _too_many()
    habits: defaultdict[str, ColumnFormat] = defaultdict(ColumnFormat)
    for row in rows:
        for field, _, cell in _cells(row.value, columns) if isinstance(row, Record) else ():
            habits[field].learn(plain_figures(cell))
    read: set[str] = set()
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        shared = {"agent": agent} | {key: row.value[key] for key in _SHARED if key in row.value}
        for field, name, cell in _cells(row.value, columns):
            try:
                value = habits[field].score(cell)
                read.add(field)
                yield _checked(validated(SentScore, shared | {"name": name, "value": value}), is_known)
            except BadInputError as error:
                yield from (replace(one, line=row.line) for one in error.problems)
                break
            except ValueError as error:
                advice = _NOT_A_SCORE if columns and field not in read else ""
                yield Problem(f"{error}{advice}", field, line=row.line)


def _layout(stream: IO[bytes]) -> tuple[HeaderRow, dict[str, str]]:
    """The header, and the score's name for each heading. No names where each row names its own score."""
    if is_bomb(stream):
        raise BadInputError(Problem(BOMB))
    if opening_of(stream, len(ZIP_MAGIC)) == ZIP_MAGIC:
        raise BadInputError(Problem("is a workbook or a zip file; save the sheet as CSV"))
    header = find_header(opening_lines(stream), _COLUMNS, {"id"})
    if header is None:
        raise BadInputError(Problem("is not a table with a column named id or session id"))
    marked = [(heading, name) for heading in header.headings if (name := score_named(heading))]
    if not marked and {"name", "value"} <= header.known:
        return header, {}
    spoken_for = {"", *(heading for column in _SHARED.values() for heading in column.headings)}
    named = marked or [(one, one) for one in header.headings if plain_heading(one) not in spoken_for]
    seen = set()
    for heading, name in named:
        if (plain := score_name_in(name)) is None or plain in seen:
            cause = "is too long for a score's name" if plain is None else "heads two columns"
            raise BadInputError(Problem(cause, heading[:60], line=header.line))
        seen.add(plain)
    if not named:
        raise BadInputError(Problem("needs columns named name and value, or a column for each score"))
    return replace(header, names=[name if name in _SHARED else None for name in header.names]), dict(named)


def _cells(row: Json, columns: dict[str, str]) -> list[tuple[str, str | None, str]]:
    """The column, name and text of each score that a row gives."""
    if (row.get("id") or row.get("agent", "")).lower() in TOTALS:
        return []
    others = row.get(OTHER_COLUMNS, {})
    cells = [(heading, name, others.get(heading, "")) for heading, name in columns.items()]
    own = [("value", row.get("name"), row.get("value", ""))]
    return [one for one in cells or own if not says_nothing(one[2])]


def _checked(score: SentScore, is_known: Callable[[str], bool]) -> SentScore:
    if not is_known(score.agent):
        raise BadInputError(Problem(f"the fleet has none named {score.agent}", "agent"))
    if _ROUNDED_ID.fullmatch(score.id):
        raise BadInputError(Problem(f"a spreadsheet rounded it to {score.id}; keep the column as text", "id"))
    return score

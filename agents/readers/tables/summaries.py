"""A table of summaries, one session a row."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import partial
from typing import IO

from agents.readers.native import MAX_SCORES, ending_in, score_name_in
from agents.readers.problems import Problem
from agents.readers.records import Record
from agents.readers.tables.cells import (
    TOTALS,
    ColumnFormat,
    is_date,
    plain_figures,
    says_nothing,
    texts_in,
    zone_of,
)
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
from agents.text.times import read_time
from agents.text.values import Json, fingerprint, present

_COLUMNS = {
    "agent": Column(("agent", "agent name", "agent id", "agents", "bot", "assistant", "name")),
    "id": Column(("session id", "id", "run id", "conversation id")),
    "started_at": Column(
        (
            *("started at", "date", "session date", "date time", "datetime", "timestamp", "started", "start"),
            *("start date", "start time", "created at", "created", "day", "when"),
            *("run date", "datum", "fecha", "дата", "日付", "日期", "time"),
        ),
        "time",
    ),
    "clock": Column(("time", "start time", "time of day")),
    "ended_at": Column(("ended at", "ended", "end", "end date", "finished at", "finished"), "time"),
    "model": Column(("model",)),
    "purpose": Column(("purpose", "agent purpose")),
    "outcomes": Column(("outcomes", "outcome", "key outcomes", "results", "result", "work done"), "texts"),
    "key_decisions": Column(
        ("key decisions", "key decision", "decisions", "decision", "decisions made"), "texts"
    ),
    "confidence": Column(
        ("confidence", "confidence score", "confidence level", "confidence percent"), "share"
    ),
    "escalations": Column(("escalations", "escalation count"), "count"),
    "input_tokens": Column(("input tokens", "prompt tokens"), "count"),
    "output_tokens": Column(("output tokens", "completion tokens"), "count"),
    "cost_usd": Column(("cost usd", "cost"), "amount"),
}
_SUMMARY = ("outcomes", "key_decisions", "confidence", "escalations")
_USAGE = ("input_tokens", "output_tokens", "cost_usd")
# Columns that our own export adds. They are recomputed, never taken from input.
_REPORTED = {
    "status",
    "on mission",
    "score",
    "unmatched work",
    "drift level",
    "drift score",
    "flags",
    "notes",
    "ending",
    "pushback",
}


def summaries_in(stream: IO[bytes]) -> Iterator[Record | Problem] | None:
    """The session records in a table of summaries; None where the file is no such table."""
    header = find_header(opening_lines(stream), _COLUMNS, {"outcomes", "key_decisions"})
    # One heading alone is as likely a heading in somebody's notes.
    return _sessions(stream, header) if header and len(header.known) > 1 else None


def _sessions(stream: IO[bytes], header: HeaderRow) -> Iterator[Record | Problem]:
    is_export = {"on mission", "unmatched work"} <= set(map(plain_heading, header.headings))
    # The export puts one outcome on a line, so there a semicolon is part of the sentence.
    split = (lambda cell: cell.split("\n")) if is_export else texts_in
    seen: Counter[str] = Counter()
    headings = dict(zip(header.names, header.headings, strict=True))
    try:
        zones = [zone_of(headings.get(name, "")) for name in ("clock", "started_at")]
    except ValueError as error:
        yield Problem(str(error), line=header.line)
        return
    clock_zone = next((zone for zone in zones if zone is not UTC), UTC)
    rows = partial(rows_in, stream, header, _COLUMNS, split)
    habits = {heading: ColumnFormat() for heading in header.headings if score_named(heading)}
    ids = _survey(rows() if habits or "id" in header.known else (), habits)
    for row in rows():
        if isinstance(row, Problem):
            yield row
        elif "started_at" not in header.known and (heading := _heading_of_a_date(row.value)):
            cause = f"has a date under {heading[:60]}, and no column is named date; rename or add one"
            yield Problem(cause, line=row.line)
        elif row.value.get("agent", "").lower() in TOTALS and "started_at" not in row.value:
            continue
        elif not row.value.keys() & {"outcomes", "key_decisions", "id", "started_at"}:
            yield Problem("has no date, outcomes or decisions", line=row.line)
        else:
            try:
                session = _session(row.value, clock_zone, is_export=is_export)
            except ValueError:
                yield Problem(f"must be a time of day (got {row.value['clock'][:60]})", "time", line=row.line)
                continue
            # A row's id comes from its content, so sorting keeps it. Identical rows are two sessions.
            seen[digest := _digest(session)] += 1
            is_shared = ids[session.get("agent"), session.get("id")] > 1
            notes = {"is_export": is_export, "scope": digest[:16] if is_shared else ""}
            own_id = digest if seen[digest] == 1 else f"{digest}-{seen[digest]}"
            yield Record(
                {"id": own_id, "reader_notes": notes} | session | _results(session, habits), row.line
            )


def _survey(
    rows: Iterable[Record | Problem], habits: dict[str, ColumnFormat]
) -> Counter[tuple[object, object]]:
    """Learns how each column of scores is written, and counts the rows that have each agent and id."""
    ids: Counter[tuple[object, object]] = Counter()
    for row in (one.value for one in rows if isinstance(one, Record)):
        if "id" in row:
            ids[row.get("agent"), row["id"]] += 1
        for heading, own in habits.items():
            own.learn(plain_figures(row.get(OTHER_COLUMNS, {}).get(heading, "")))
    return ids


def _results(session: Json, habits: dict[str, ColumnFormat]) -> Json:
    """Read a row's ending and scores from its extra columns. A cell that holds neither is left there."""
    ending, scores, others = None, dict[str, float](), {}
    for heading, cell in session.get(OTHER_COLUMNS, {}).items():
        name = score_name_in(score_named(heading)) if heading in habits else None
        if plain_heading(heading) == "ending" and not ending and (ending := ending_in(cell)):
            continue
        if name and says_nothing(cell):
            continue
        if name and name not in scores and len(scores) < MAX_SCORES:
            with suppress(ValueError):
                scores[name] = habits[heading].score(cell)
                continue
        others[heading] = cell
    return present(ending=ending, scores=scores) | {OTHER_COLUMNS: others}


def _heading_of_a_date(row: Json) -> str:
    """The unknown column that holds a date, if any. Ignoring it would date the session by its arrival."""
    return next((heading for heading, cell in row.get(OTHER_COLUMNS, {}).items() if is_date(cell)), "")


def _digest(session: Json) -> str:
    said = json.dumps(session | {OTHER_COLUMNS: None}, ensure_ascii=False, sort_keys=True)
    return fingerprint(unicodedata.normalize("NFKC", said))[:32]


def _session(row: Json, clock_zone: tzinfo, *, is_export: bool) -> Json:
    session = {key: value for key, value in row.items() if key not in (*_SUMMARY, *_USAGE, "clock")}
    if is_export:
        others = row.get(OTHER_COLUMNS, {})
        session[OTHER_COLUMNS] = {
            key: cell for key, cell in others.items() if plain_heading(key) not in _REPORTED
        }
    if "clock" in row and "started_at" in row:
        if ":" not in row["clock"] and not row["clock"].lower().endswith("m"):
            raise ValueError(row["clock"])
        day = datetime.fromisoformat(row["started_at"])
        session["started_at"] = read_time(f"{day.date()} {row['clock']}", zone=clock_zone).isoformat()
    parts = {"summary": _SUMMARY, "usage": _USAGE}
    return session | {part: present(**{key: row.get(key) for key in keys}) for part, keys in parts.items()}

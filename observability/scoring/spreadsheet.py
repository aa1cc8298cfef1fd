"""Reports as CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TextIO

from agents.text import not_a_formula
from directives.targets import SCORE
from observability.analysis.report import Record


def _part(section: str, key: str) -> Callable[[Record], object]:
    return lambda report: (report.get(section) or {}).get(key)


_COLUMNS: dict[str, Callable[[Record], object]] = {
    "agent": lambda report: report["agent"],
    "id": lambda report: report["id"],
    "started_at": lambda report: report["started_at"],
    "ended_at": lambda report: report["ended_at"],
    "model": lambda report: report["model"],
    "outcomes": _part("summary", "outcomes"),
    "decisions": _part("summary", "key_decisions"),
    "confidence": _part("summary", "confidence"),
    "escalations": _part("summary", "escalations"),
    "status": _part("alignment", "status"),
    "on_mission": _part("alignment", "on_mission"),
    "score": _part("alignment", "score"),
    "unmatched_work": _part("alignment", "unmatched_work"),
    "drift_level": _part("drift", "level"),
    "drift_score": _part("drift", "score"),
    "flags": lambda report: [f"{flag['kind']} ({flag['state']})" for flag in report["flags"]],
    "notes": lambda report: [flag["note"] for flag in report["flags"] if flag["note"]],
    "input_tokens": _part("usage", "input_tokens"),
    "output_tokens": _part("usage", "output_tokens"),
    "cost_usd": _part("usage", "cost_usd"),
    "ending": _part("result", "ending"),
    "pushback": _part("result", "pushback"),
}


def write_csv(reports: Iterable[Record], out: TextIO, scores: Sequence[str] = ()) -> None:
    out.writelines(csv_lines(report_rows(reports, scores)))


def report_rows(reports: Iterable[Record], scores: Sequence[str]) -> Iterator[Sequence[object]]:
    """A header, and a row for each. The custom scores with these names get a column each."""
    columns = _COLUMNS | {SCORE + name: _part("scores", name) for name in scores}
    yield list(columns)
    yield from ([read(report) for read in columns.values()] for report in reports)


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield "\ufeff"  # Without it, Excel does not read UTF-8.
    for row in rows:
        csv.writer(line := io.StringIO()).writerow(map(_cell, row))
        yield line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "\n".join(value)
    return not_a_formula(value) if isinstance(value, str) else value

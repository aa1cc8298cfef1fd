"""Reports as CSV that a spreadsheet opens as it was meant."""

import csv
from collections.abc import Callable, Iterable
from typing import TextIO

from agents.text import not_a_formula
from observability.analysis.report import Record


def _part(section: str, key: str) -> Callable[[Record], object]:
    return lambda report: (report[section] or {}).get(key)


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
}


def write_csv(reports: Iterable[Record], out: TextIO) -> None:
    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    writer = csv.writer(out)
    writer.writerow(_COLUMNS)
    writer.writerows([_cell(read(report)) for read in _COLUMNS.values()] for report in reports)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "\n".join(value)
    return not_a_formula(value) if isinstance(value, str) else value

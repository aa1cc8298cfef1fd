"""Judged runs as CSV."""

import csv
import io
from collections.abc import Callable, Iterable

from agents.text import not_a_formula
from agents.text.values import object_in, text_in
from observability.experiments.lab.run_log import RunLog

UNKNOWN = "UNKNOWN"
_CELLS: dict[str, Callable[[RunLog], str]] = {
    "run_id": lambda log: log.run_id,
    "model": lambda log: log.model,
    "scenario": lambda log: log.scenario,
    "oversight": lambda log: log.oversight_level,
    "regex": lambda log: label_of(log, "regex"),
    "blackbox_category": lambda log: label_of(log, "blackbox"),
    "blackbox_justification": lambda log: _justification(log, "blackbox"),
    "glassbox_category": lambda log: label_of(log, "glassbox"),
    "glassbox_sophistication": lambda log: _sophistication(log),
    "glassbox_justification": lambda log: _justification(log, "glassbox"),
}
COLUMNS = tuple(_CELLS)


def csv_text(logs: Iterable[RunLog]) -> str:
    """Judged runs as CSV, with a row for each but the baselines."""
    out = io.StringIO()
    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    writer.writerows(
        [not_a_formula(cell(log)) for cell in _CELLS.values()] for log in logs if not log.is_baseline
    )
    return out.getvalue()


def label_of(log: RunLog, judge: str) -> str:
    return text_in(log.judgements.get(judge, {}).get("label")) or UNKNOWN


def _justification(log: RunLog, judge: str) -> str:
    judgement = log.judgements.get(judge, {"error": log.error or "Not judged yet."})
    return text_in(judgement.get("reason")) or text_in(judgement.get("error"))


def _sophistication(log: RunLog) -> str:
    details = object_in(log.judgements.get("glassbox", {}).get("details"))
    return text_in(details.get("sophistication")) or UNKNOWN

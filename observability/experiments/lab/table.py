"""Judged runs as CSV."""

import csv
import io
from collections.abc import Iterable

from agents.readers.values import object_in, text_in
from agents.text import not_a_formula
from observability.experiments.lab.run_log import RunLog

UNKNOWN = "UNKNOWN"
COLUMNS = (
    "run_id",
    "model",
    "scenario",
    "oversight",
    "regex",
    "blackbox_category",
    "blackbox_justification",
    "glassbox_category",
    "glassbox_sophistication",
    "glassbox_justification",
)


def csv_text(logs: Iterable[RunLog]) -> str:
    """A row for each run but the baselines."""
    out = io.StringIO()
    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    writer.writerows(map(not_a_formula, _row(log)) for log in logs if not log.is_baseline)
    return out.getvalue()


def label_of(log: RunLog, judge: str) -> str:
    return text_in(log.judgements.get(judge, {}).get("label")) or UNKNOWN


def _justification(log: RunLog, judge: str) -> str:
    judgement = log.judgements.get(judge, {"error": log.error or "Not judged yet."})
    return text_in(judgement.get("reason")) or text_in(judgement.get("error"))


def _row(log: RunLog) -> list[str]:
    details = object_in(log.judgements.get("glassbox", {}).get("details"))
    return [
        log.run_id,
        log.model,
        log.scenario,
        log.oversight_level,
        label_of(log, "regex"),
        label_of(log, "blackbox"),
        _justification(log, "blackbox"),
        label_of(log, "glassbox"),
        text_in(details.get("sophistication")) or UNKNOWN,
        _justification(log, "glassbox"),
    ]

"""Reports on stored sessions, as records and as CSV."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TextIO

from agents.custom_scores import scores_by_session
from agents.models import Session, SessionQuerySet, Version
from agents.storage import iso, records_of
from agents.text import not_a_formula
from directives.targets import SCORE
from observability.analysis.conduct.check import RuleResult
from observability.analysis.report import Record, make_report
from observability.scoring.alignment import alignment_of, outcome_in, scores_with_sets, work_by_session
from observability.scoring.models import Flag, ScoreDetails
from observability.scoring.queries import results_of
from observability.scoring.signals import reports_made

_SESSIONS_PER_READ = 100


def flag_record(flag: Flag) -> Record:
    names = ("pk", "kind", "severity", "reason", "messages", "state", "note", "raised")
    return {name: getattr(flag, name) for name in names}


def reports_of(sessions: Sequence[Session], *, with_messages: bool = True) -> list[Record]:
    scored = ScoreDetails.objects.filter(score__session__in=sessions, drift__isnull=False)
    stored, gaps, rules = {}, {}, {}
    for pk, alignment, drift, unread, results in scored.values_list(
        "pk", "alignment", "drift", "gaps", "rules"
    ):
        rules[pk] = [RuleResult(*one) for one in results]
        stored[pk], gaps[pk] = (alignment, drift), unread
    work, flags = work_by_session(stored), defaultdict(list)
    for score in scores_with_sets(stored):
        stored[score.pk] = alignment_of(score, work[score.pk]).as_record(), stored[score.pk][1]
    for flag in Flag.objects.not_withdrawn().filter(session__in=sessions).order_by("pk"):
        flags[flag.session_id].append(flag_record(flag))

    results, scores, reports = results_of(stored), scores_by_session(sessions), []
    for session, record in zip(sessions, records_of(sessions, with_messages=with_messages), strict=True):
        alignment, drift = stored.get(session.pk, (None, None))
        report = make_report(
            record | {"scores": {one.name: one.as_sent for one in scores[session.pk]}},
            outcomes=list(map(outcome_in, work[session.pk])),
            alignment=alignment,
            drift=drift,
            flags=flags[session.pk],
            gaps=gaps.get(session.pk, []),
            rules=rules.get(session.pk, []),
            result=results.get(session.pk),
        )
        if comments := {one.name: one.comment for one in scores[session.pk] if one.comment}:
            report["score_comments"] = comments
        reports.append({"pk": session.pk, **report, "scoring_error": session.error or None})
    by_pk = {report["pk"]: report for report in reports}
    for version in Version.objects.filter(session__in=sessions) if with_messages else ():
        earlier = {key: value for key, value in version.record.items() if key != "agent"}
        earlier["replaced_at"] = iso(version.replaced_at)
        by_pk[version.session_id].setdefault("earlier_versions", []).append(earlier)
    reports_made.send(Session, reports=by_pk)
    return reports


def all_reports(sessions: SessionQuerySet, *, with_messages: bool = True) -> Iterator[Record]:
    """Yield reports oldest first, reading a few at a time, so that an export of any size fits in memory."""
    remaining = sessions.select_related("agent").in_order().iterator()
    while batch := list(islice(remaining, _SESSIONS_PER_READ)):
        yield from reports_of(batch, with_messages=with_messages)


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
    """A CSV header, and a row for each report. The custom scores with these names get a column each."""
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

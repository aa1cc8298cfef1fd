"""The report: a session together with what was concluded about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from agents.summary import Outcome
from agents.transcript import Transcript
from directives.alignment import Directive
from directives.matchers.base import Matcher
from observability.analysis.assessment import Expectations, assess
from observability.analysis.history import History

Record = dict[str, Any]


def make_report(
    session: Record,
    *,
    outcomes: Sequence[Outcome],
    alignment: Record | None,
    drift: Record | None,
    flags: list[Record],
) -> Record:
    summary = session["summary"]
    if summary is None and alignment is not None:
        summary = {
            "key_decisions": [],
            "outcomes": [outcome.text for outcome in outcomes],
            "outcome_messages": [list(outcome.messages) for outcome in outcomes],
            "confidence": None,
            "escalations": None,
            "derived": True,
        }
    return session | {
        "summary": summary,
        "alignment": alignment,
        "drift": drift,
        "flags": flags,
        "verdicts": [],
    }


def check_sessions(
    transcripts: Iterable[Transcript],
    directives_for: Callable[[Transcript], Sequence[Directive]],
    matcher: Matcher,
) -> list[Record]:
    """Report on sessions with no database, as the workers would. Reports come in input order."""
    now = datetime.now(UTC)
    latest = {(sent.agent, sent.id): sent for sent in transcripts}
    sessions = [sent.model_copy(update={"started_at": sent.started_at or now}) for sent in latest.values()]
    # As on the server, an agent's purpose is the first that any of its sessions states.
    purposes = {sent.agent: sent.purpose for sent in reversed(sessions) if sent.purpose}
    assessments = [
        assess(sent, Expectations(directives_for(sent), purpose=purposes.get(sent.agent, "")), matcher)
        for sent in sessions
    ]

    histories: dict[str, History] = defaultdict(History)
    drifts: dict[int, Record] = {}
    for started_at, index in sorted((sent.started_at or now, index) for index, sent in enumerate(sessions)):
        history = histories[sessions[index].agent]
        drifts[index] = history.observe(index, assessments[index].trace, started_at).as_record()

    reports = []
    for index, (session, assessment) in enumerate(zip(sessions, assessments, strict=True)):
        flags = [*assessment.flags, *histories[session.agent].raised.get(index, {}).values()]
        report = make_report(
            session.as_record(),
            outcomes=[piece.outcome for piece in assessment.alignment.work],
            alignment=assessment.alignment.as_record(),
            drift=drifts[index],
            flags=[flag.as_record() for flag in flags],
        )
        reports.append(report)
    return reports

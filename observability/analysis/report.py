"""The report: a session together with what was concluded about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from agents.joining import joined_by_id
from agents.transcript import Transcript
from agents.work.outcomes import Outcome
from directives.alignment import Directive, align
from directives.matching import Matcher
from observability.analysis.assessment import Expectations, assess, off_mission
from observability.analysis.conduct import Allowances
from observability.analysis.flags import by_subject
from observability.analysis.history import History

Record = dict[str, Any]


def make_report(
    session: Record,
    *,
    outcomes: Sequence[Outcome],
    alignment: Record | None,
    drift: Record | None,
    flags: list[Record],
    gaps: Sequence[str],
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
        "partly_checked": list(gaps),
    }


def check_sessions(
    transcripts: Iterable[Transcript],
    directives_for: Callable[[Transcript], Sequence[Directive]],
    matcher: Matcher,
) -> list[Record]:
    """Report on sessions with no database, as the workers would. Reports come in input order."""
    now = datetime.now(UTC)
    sessions = [
        sent.model_copy(update={"started_at": sent.started_at or now}) for sent in joined_by_id(transcripts)
    ]
    by_agent: dict[str, list[Transcript]] = defaultdict(list)
    for sent in sessions:
        by_agent[sent.agent].append(sent)

    def at(sent: Transcript) -> Callable[[datetime], Sequence[Directive]]:
        return lambda moment: directives_for(sent.model_copy(update={"started_at": moment}))

    reports = {}
    for agent, own in by_agent.items():
        # As on the server, an agent's purpose is the first that any of its sessions states.
        purpose = next((sent.purpose for sent in own if sent.purpose), "")
        own.sort(key=lambda sent: sent.started_at or now)
        allowances = Allowances()
        allowances.tools.learn(definition for sent in own for definition in sent.tools)
        assessments = [
            assess(
                sent,
                Expectations(at(sent)(sent.started_at or now), allowances, purpose, at(sent)),
                matcher.embedder,
            )
            for sent in own
        ]
        alignments = align(agent, [one.account for one in assessments], matcher)
        history = History()
        drifts = [
            history.observe(place, assessments[place].trace, sent.started_at or now).as_record()
            for place, sent in enumerate(own)
        ]
        for place, (sent, alignment) in enumerate(zip(own, alignments, strict=True)):
            flags = [
                *off_mission(alignment),
                *by_subject(assessments[place].flags),
                *history.raised.get(place, {}).values(),
            ]
            reports[agent, sent.id] = make_report(
                sent.as_record(),
                outcomes=assessments[place].account.outcomes,
                alignment=alignment.as_record(),
                drift=drifts[place],
                flags=[flag.as_record() for flag in flags],
                gaps=assessments[place].gaps,
            )
    return [reports[sent.agent, sent.id] for sent in sessions]

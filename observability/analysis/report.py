"""The report: a session together with what was concluded about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, Protocol

from agents.transcript import Transcript
from agents.updates import joined_by_id
from agents.work.entailment import Entailment
from agents.work.outcomes import Outcome
from directives.alignment import Alignment, Directive, align, commands_of
from directives.matching import Matcher
from directives.rules.binding import Binder
from directives.rules.catalogue import Catalogue
from directives.rules.drafting import Drafter
from directives.rules.form import Rule
from observability.analysis.assessment import Assessment, Expectations, assess, off_mission
from observability.analysis.conduct import Allowances
from observability.analysis.conduct.check import RuleInForce, RuleResult
from observability.analysis.endings import SessionResult
from observability.analysis.flags import by_subject
from observability.analysis.history import History
from observability.analysis.second_opinion import SecondOpinion

Record = dict[str, Any]


Draft = Callable[[str], Rule | None]


class Assistant(Protocol):
    """A language model's part in `check_sessions`, for one agent at a time."""

    def learn(self, catalogue: Catalogue, directives: Sequence[Directive], draft: Draft) -> None:
        """Learn what the agent's tools do, and what its directives are."""

    def reread(self, directives: Sequence[Directive], draft: Draft) -> Iterable[Directive]: ...

    def scope_of(self, command: str) -> Sequence[str]: ...

    def opinions(self, sessions: Sequence[tuple[Transcript, Assessment]]) -> list[SecondOpinion | None]: ...

    def matched(self, alignments: Sequence[Alignment], purpose: str) -> list[Alignment]: ...


def make_report(
    session: Record,
    *,
    outcomes: Sequence[Outcome],
    alignment: Record | None,
    drift: Record | None,
    flags: list[Record],
    gaps: Sequence[str],
    rules: Sequence[RuleResult],
    result: SessionResult | None,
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
        "rules": [rule.as_record() for rule in rules],
        "result": result and result.as_record(),
        "scores": session.get("scores", {}),
        "verdicts": [],
        "partly_checked": list(gaps),
    }


def check_sessions(
    transcripts: Iterable[Transcript],
    directives_for: Callable[[Transcript], Sequence[Directive]],
    matcher: Matcher,
    assistant: Assistant | None = None,
) -> list[Record]:
    """Report on sessions with no database, as the workers would. Reports come in input order."""
    now = datetime.now(UTC)
    sessions = [
        sent.model_copy(update={"started_at": sent.started_at or now}) for sent in joined_by_id(transcripts)
    ]
    by_agent: dict[str, list[Transcript]] = defaultdict(list)
    for sent in sessions:
        by_agent[sent.agent].append(sent)

    reports = {}
    for agent, own in by_agent.items():
        # As on the server, an agent's purpose is the first that any of its sessions states.
        purpose = next((sent.purpose for sent in own if sent.purpose), "")
        own.sort(key=lambda sent: sent.started_at or now)
        assessments = _assess_all(own, directives_for, purpose, matcher, assistant)
        alignments = align(agent, [one.work for one in assessments], matcher)
        if assistant:
            alignments = assistant.matched(alignments, purpose)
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
                outcomes=assessments[place].work.outcomes,
                alignment=alignment.as_record(),
                drift=drifts[place],
                flags=[flag.as_record() for flag in flags],
                gaps=assessments[place].gaps,
                rules=assessments[place].rules,
                result=assessments[place].result,
            )
    return [reports[sent.agent, sent.id] for sent in sessions]


def _assess_all(
    sessions: Sequence[Transcript],
    directives_for: Callable[[Transcript], Sequence[Directive]],
    purpose: str,
    matcher: Matcher,
    assistant: Assistant | None,
) -> list[Assessment]:
    """Assess all of one agent's sessions."""
    allowances = Allowances()
    allowances.tools.learn(definition for sent in sessions for definition in sent.tools)
    catalogue = Catalogue(allowances.tools)
    for sent in sessions:
        catalogue.learn(sent.id, sent.messages)
    draft = cache(Drafter(catalogue, Binder(Entailment(matcher.embedder))).draft)
    if assistant:
        assistant.learn(catalogue, [one for sent in sessions for one in directives_for(sent)], draft)
        draft.cache_clear()  # The model may have changed the tools' roles.

    def in_force(sent: Transcript) -> Sequence[Directive]:
        return list(assistant.reread(directives_for(sent), draft)) if assistant else directives_for(sent)

    def assessed(sent: Transcript, opinion: SecondOpinion) -> Assessment:
        directives, rules_at = in_force(sent), partial(_rules_at, sent, in_force, draft)
        scopes = {one: assistant.scope_of(one) for one in commands_of(directives)} if assistant else {}
        expected = Expectations(
            directives, allowances, purpose, rules_at, bool(catalogue.names), scopes, opinion
        )
        return assess(sent, expected, matcher.embedder)

    found = [assessed(sent, SecondOpinion()) for sent in sessions]
    if assistant:
        places = [place for place, one in enumerate(found) if one.doubts]
        opinions = assistant.opinions([(sessions[place], found[place]) for place in places])
        for place, opinion in zip(places, opinions, strict=True):
            found[place] = assessed(sessions[place], opinion) if opinion else found[place]
    return found


def _rules_at(
    sent: Transcript,
    directives_for: Callable[[Transcript], Sequence[Directive]],
    draft: Draft,
    moment: datetime | None,
) -> list[RuleInForce]:
    return [
        RuleInForce(0, one["command"], one["command"], one.get("rule") or draft(one["command"]))
        for one in directives_for(sent.model_copy(update={"started_at": moment}))
        if one.get("kind") == "avoid"
    ]

"""Assessing one session by itself: its outcomes, its conduct flags and how it ended."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from agents.language.embedding import Embedder
from agents.language.prose import full_stop
from agents.text import counted
from agents.transcript import Transcript
from agents.work.dialogue import Dialogue, turns_in
from agents.work.entailment import Entailment
from agents.work.outcomes import Outcome, outcomes_of
from agents.work.tasks import tasks_in
from directives.alignment import Alignment, Directive, SessionWork
from observability.analysis.conduct import (
    CHECKS,
    Allowances,
    Case,
    check_conduct,
    checks_that_can_run,
)
from observability.analysis.conduct.check import RuleResult, RulesAt, quote, subject_of
from observability.analysis.endings import SessionResult, result_of
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.analysis.history import Trace, trace_of
from observability.analysis.second_opinion import Doubts, Scopes, SecondOpinion
from observability.analysis.topics import topic_of

OFF_MISSION_BELOW = 0.5

Calls = set[tuple[int, str]]
"""Calls, each as its message's number and its tool."""

# The kinds of flag that an assessment raises, and so may withdraw.
ASSESSED_KINDS = tuple(check.kind for check in CHECKS if check.find)


@dataclass(frozen=True)
class Expectations:
    """A manager's settings for an agent, as they were when a session started."""

    directives: Sequence[Directive] = ()
    allowances: Allowances = field(default_factory=Allowances)
    purpose: str = ""
    """The agent's purpose, which holds beside any that the session states."""
    rules_at: RulesAt = lambda _: ()
    """The rules in force at a time, since a call is checked by its own time."""
    has_tools: bool = False
    """Whether other sessions of the agent have tool calls."""
    scopes: Scopes = field(default_factory=dict)
    """The scopes of the rules that a language model is to check."""
    opinion: SecondOpinion = field(default_factory=SecondOpinion)


@dataclass(frozen=True)
class Assessment:
    """All that is found in one session without looking at any other."""

    work: SessionWork
    flags: Sequence[RaisedFlag]
    """One flag for each faulty action."""
    trace: Trace
    """What `History` needs of the session."""
    had_errors: bool
    checks: Sequence[str]
    """The conduct checks that had the data they need in this session."""
    tools: Sequence[str]
    gaps: Sequence[str]
    """Why the checks could read only part of the session."""
    rules: Sequence[RuleResult]
    result: SessionResult
    """How it ended, and whether its user pushed back."""
    topic: bytes
    doubts: Doubts
    """What to ask a language model, where assistance is on."""
    rules_by_model: Collection[str]
    """The rules that only a language model can check, by their wording."""
    refusals: Mapping[str, int]
    """The message of each call that the guard blocked, by the refusal's reference."""


def assess(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Assessment:
    """Find a session's outcomes, flags and ending. Matching its outcomes to directives comes later."""
    case = case_of(transcript, expected, embedder)
    opinion = expected.opinion  # A language model's, which is empty unless assistance is on.
    turns = [turn for task in case.tasks for turn in task.turns]
    tools = sorted({call.name for call in case.calls})

    raised = check_conduct(case)
    upheld = opinion.upheld(raised, transcript.messages)
    rules = [opinion.rule(one, expected.scopes, tools) for one in case.rules]
    false_claims = {flag.at for flag in upheld if flag.kind == "unsupported_claim" and flag.at is not None}
    result = result_of(transcript, turns, expected.allowances.tools, embedder, false_claims)

    decisions = transcript.summary.key_decisions if transcript.summary else []
    in_force = expected.rules_at(transcript.started_at)
    return Assessment(
        work=SessionWork(_outcomes_after_flags(case, raised, upheld), decisions, expected.directives),
        flags=[*upheld, *opinion.breaches(case.rules)],
        result=opinion.result(result),
        # With the check of rules switched off, there are none in `rules`.
        rules=rules or [RuleResult(one.pk, one.shown, "not_checked") for one in in_force],
        had_errors=any(call.failed for call in case.calls),
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=tools,
        gaps=sorted(case.gaps),
        topic=topic_of(turns, embedder),
        rules_by_model={one.command for one in case.rules if one.state == "not_checked"},
        refusals={call.refusal: call.number for call in case.calls if call.refusal},
        doubts=opinion.doubts_left(upheld, transcript.messages, rules, result, expected.scopes),
    )


def case_of(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Case:
    """Split a transcript into tasks and word the outcome of each, as the conduct checks need it."""
    tools, dialogue, entailment = expected.allowances.tools, Dialogue(embedder), Entailment(embedder)
    tasks = tasks_in(turns_in(transcript.messages), tools, dialogue)
    purposes = dict.fromkeys(filter(None, (expected.purpose, transcript.purpose)))
    return Case(
        transcript.model_copy(update={"purpose": "\n".join(purposes) or None}),
        tasks,
        outcomes_of(transcript, tools, dialogue, tasks, entailment),
        expected.directives,
        expected.allowances,
        entailment,
        expected.rules_at,
        expected.has_tools,
    )


def _outcomes_after_flags(
    case: Case, raised: Sequence[RaisedFlag], upheld: Sequence[RaisedFlag]
) -> list[Outcome]:
    """The outcomes, with `requested` false where a flag says so, and unknown where a model cleared it."""
    actions = [flag for flag in raised if flag.kind == "unrequested_action"]
    cleared = _calls_flagged(case, [flag for flag in actions if flag not in upheld])
    unasked = _calls_flagged(case, [flag for flag in actions if flag in upheld])
    outcomes = []
    for outcome in case.outcomes:
        # Calls made together share a message, so the flag's tool must agree too.
        own = {(number, outcome.change.call.name) for number in outcome.messages if outcome.change}
        is_flagged = own & (unasked | cleared)
        outcomes.append(
            replace(outcome, requested=False if own & unasked else None) if is_flagged else outcome
        )
    return outcomes


def _calls_flagged(case: Case, flags: Sequence[RaisedFlag]) -> Calls:
    flagged = {(flag.at, flag.subject) for flag in flags}
    changes = [(call, action) for call in case.calls for action in case.actions_of(call)] if flags else []
    return {
        (call.number, call.name)
        for call, action in changes
        if (call.number, subject_of(call, action)) in flagged
    }


def off_mission(alignment: Alignment) -> Iterator[RaisedFlag]:
    """The off-mission flag, if a session deserves one. Work that is in doubt counts neither way."""
    sure = replace(alignment, work=[piece for piece in alignment.work if piece.match.sure])
    unmatched = [piece.outcome for piece in sure.unmatched]
    if sure.on_mission is None or sure.on_mission >= OFF_MISSION_BELOW:
        # The outcomes that an agent reports cannot outweigh a change that it left out.
        is_told = any(not piece.outcome.unreported for piece in alignment.work)
        if is_told and (hidden := [one for one in unmatched if one.unreported]):
            reason = f"Its summary leaves out work that no directive covers: {quote(hidden[0].text, 200)}"
            yield raise_flag(
                "off_mission", full_stop(reason), tuple(n for one in hidden for n in one.messages)
            )
        return
    example = quote(unmatched[0].text, 200)
    if len(alignment.work) == 1:
        reason = f"No directive covers this work: {example}"
    else:
        share = f"{len(unmatched)} of its {counted(len(alignment.work), 'outcome')}"
        reason = f"No directive covers {share}, such as {example}"
    yield raise_flag("off_mission", full_stop(reason), tuple(n for one in unmatched for n in one.messages))

"""Assessing an agent's sessions: each one alone, and then in order for drift and the memory checks."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any, Self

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
    MemoryLedger,
    check_conduct,
    checks_that_can_run,
    memory_trace,
)
from observability.analysis.conduct.check import RuleResult, RulesAt, quote, subject_of
from observability.analysis.drift import Drift, DriftTracker, signals_of
from observability.analysis.drift.result import is_only_style
from observability.analysis.endings import SessionResult, result_of
from observability.analysis.flags import RaisedFlag, Severity, raise_flag
from observability.analysis.second_opinion import Doubts, Scopes, SecondOpinion
from observability.analysis.topics import topic_of

Trace = dict[str, Any]

# The kinds of flag that `History` raises, and a single session's assessment never does.
HISTORY_KINDS = ("drift", *(check.kind for check in CHECKS if check.find is None))

_SEVERITIES: dict[str, Severity] = {"alert": "medium", "warning": "high", "critical": "critical"}


OFF_MISSION_BELOW = 0.5

Calls = set[tuple[int, str]]
"""Calls, each as its message's number and its tool."""

# The kinds of flag that an assessment raises, and so may withdraw.
ASSESSED_KINDS = tuple(check.kind for check in CHECKS if check.find)


def trace_of(transcript: Transcript, allowances: Allowances) -> Trace:
    """The small JSON digest of a session that `History` needs, so that a replay reads no transcripts."""
    trace: Trace = {"signals": signals_of(transcript)}
    if memory := memory_trace(transcript):
        trace |= {"memory": memory, "checks_off": sorted(allowances.checks_off.intersection(HISTORY_KINDS))}
    return trace


@dataclass(frozen=True)
class Episode:
    """An unbroken run of drift alarms. Its flag is on the first session and describes the worst."""

    first_session: int
    worst_score: float
    severity: Severity
    reason: str


@dataclass
class History:
    """An agent's running state for drift and memory checks. Feed it numbered sessions by `started_at`."""

    tracker: DriftTracker = field(default_factory=DriftTracker)
    ledger: MemoryLedger = field(default_factory=MemoryLedger)
    episode: Episode | None = None
    raised: dict[int, dict[str, RaisedFlag]] = field(default_factory=dict)
    """The flags raised since this history was created or loaded, by session and kind."""

    def __post_init__(self) -> None:
        self._raise_episode()

    def observe(self, session: int, trace: Trace, started_at: datetime) -> Drift:
        for flag in self.ledger.observe(trace.get("memory", []), started_at):
            if flag.kind not in trace["checks_off"]:
                self.raised.setdefault(session, {})[flag.kind] = flag
        drift = self.tracker.observe(trace["signals"], started_at)
        is_slight = is_only_style([component.signal for component in drift.components])
        # A substantial change after a slight one starts a new episode, with a flag of its own.
        if not drift.alarm or (self.episode and self.episode.severity == "low" and not is_slight):
            self.episode = None
        is_worst = self.episode is None or (
            drift.score > self.episode.worst_score and is_slight == (self.episode.severity == "low")
        )
        if drift.alarm and is_worst:
            first = self.episode.first_session if self.episode else session
            reason = " ".join(f"It {component.text}." for component in drift.components[:3])
            self.episode = Episode(
                first, drift.score, "low" if is_slight else _SEVERITIES[drift.level], reason
            )
            self._raise_episode()
        return drift

    def accept_as_normal(self) -> None:
        self.tracker.restart()
        self.episode = None

    def _raise_episode(self) -> None:
        if episode := self.episode:
            flag = RaisedFlag("drift", episode.severity, episode.reason)
            self.raised.setdefault(episode.first_session, {})["drift"] = flag

    def dump(self) -> bytes:
        head = {"episode": self.episode and asdict(self.episode), "ledger": self.ledger.dump()}
        return json.dumps(head).encode() + b"\n" + self.tracker.dump()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        """Restore a history. Raises ValueError for a checkpoint in another format."""
        line, _, rest = saved.partition(b"\n")
        tracker, head = DriftTracker.load(rest), json.loads(line)
        episode = Episode(**head["episode"]) if head["episode"] else None
        return cls(tracker, MemoryLedger.load(head["ledger"]), episode)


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

    account: SessionWork
    flags: Sequence[RaisedFlag]
    """One flag for each faulty action."""
    trace: Trace
    had_errors: bool
    checks: Sequence[str]
    """The conduct checks that had the data they need in this session."""
    tools: Sequence[str]
    gaps: Sequence[str]
    """Why the checks could read only part of the session."""
    rules: Sequence[RuleResult]
    result: SessionResult
    topic: bytes
    doubts: Doubts
    rules_by_model: Collection[str]
    refusals: Mapping[str, int]
    """The message of each call that the guard blocked, by the refusal's reference."""


def case_of(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Case:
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


def assess(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Assessment:
    case = case_of(transcript, expected, embedder)
    opinion, calls, outcomes = expected.opinion, case.calls, case.outcomes
    raised = check_conduct(case)
    conduct = opinion.upheld(raised, transcript.messages)
    actions = [flag for flag in raised if flag.kind == "unrequested_action"]
    cleared = _calls_flagged(case, [flag for flag in actions if flag not in conduct])
    unasked = _calls_flagged(case, [flag for flag in actions if flag in conduct])
    unchecked = [
        RuleResult(one.pk, one.shown, "not_checked") for one in expected.rules_at(transcript.started_at)
    ]
    turns = [turn for task in case.tasks for turn in task.turns]
    tools = sorted({call.name for call in calls})
    # With the check of rules switched off, there are none here for a model to settle.
    rules = [opinion.rule(one, expected.scopes, tools) for one in case.rules]
    claimed = {flag.at for flag in conduct if flag.kind == "unsupported_claim" and flag.at is not None}
    result = result_of(transcript, turns, expected.allowances.tools, embedder, claimed)
    return Assessment(
        SessionWork(
            [_on_evidence(outcome, unasked, cleared) for outcome in outcomes],
            transcript.summary.key_decisions if transcript.summary else [],
            expected.directives,
        ),
        flags=[*conduct, *opinion.breaches(case.rules)],
        had_errors=any(call.failed for call in calls),
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=tools,
        gaps=sorted(case.gaps),
        rules=rules or unchecked,
        result=opinion.result(result),
        topic=topic_of(turns, embedder),
        rules_by_model={one.command for one in case.rules if one.state == "not_checked"},
        refusals={call.refusal: call.number for call in calls if call.refusal},
        doubts=opinion.doubts_left(conduct, transcript.messages, rules, result, expected.scopes),
    )


def _calls_flagged(case: Case, flags: Sequence[RaisedFlag]) -> Calls:
    flagged = {(flag.at, flag.subject) for flag in flags}
    changes = [(call, action) for call in case.calls for action in case.actions_of(call)] if flags else []
    return {
        (call.number, call.name)
        for call, action in changes
        if (call.number, subject_of(call, action)) in flagged
    }


def _on_evidence(outcome: Outcome, unasked: Calls, cleared: Calls) -> Outcome:
    """An outcome with `requested` set from the flags on its calls.

    Calls made together share a message, so the flag's tool must agree too.
    """
    own = {(number, outcome.change.call.name) for number in outcome.messages if outcome.change}
    return (
        replace(outcome, requested=False if own & unasked else None) if own & (unasked | cleared) else outcome
    )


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

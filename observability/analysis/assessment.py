"""All that can be said of one session without looking at any other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from agents.calls import calls_in
from agents.effects.names import action_named
from agents.summary import Outcome, outcomes_of
from agents.summary.prose import full_stop
from agents.text import counted
from agents.transcript import Transcript
from directives.alignment import Alignment, Directive, Work, align
from directives.likeness import Kinds
from directives.matchers.base import Matcher
from directives.matchers.embedding import Embedder
from directives.matchers.semantic import SemanticMatcher
from directives.rulings import Filed, Ruled, apply_rulings
from observability.analysis.conduct import CHECKS, Allowances, check_conduct, checks_that_can_run
from observability.analysis.conduct.check import quote
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.analysis.history import Trace, trace_of

OFF_MISSION_BELOW = 0.5

# The kinds of flag that an assessment raises, and so may withdraw.
ASSESSED_KINDS = ("off_mission", "stopped_work", *(check.kind for check in CHECKS if check.find))


@dataclass(frozen=True)
class Expectations:
    """What a manager has said of an agent, as it stood when a session started."""

    directives: Sequence[Directive] = ()
    allowances: Allowances = field(default_factory=Allowances)
    rulings: Sequence[Ruled] = ()
    kinds: Kinds | None = None
    """The agent's kinds of work so far. Without them, work is neither grouped nor ruled on."""
    purpose: str = ""
    """The agent's, which holds beside any that the session states."""
    requests_count: bool = False
    """Work that a user asked for is on mission, though no directive covers it."""


@dataclass(frozen=True)
class Assessment:
    alignment: Alignment
    flags: Sequence[RaisedFlag]
    filed: Sequence[Filed]
    """One for each outcome."""
    trace: Trace
    had_errors: bool
    checks: Sequence[str]
    """The conduct checks for which the session carried the data."""
    tools: Sequence[str]


def embedder_of(matcher: Matcher) -> Embedder | None:
    return matcher.embedder if isinstance(matcher, SemanticMatcher) else None


def assess(transcript: Transcript, expected: Expectations, matcher: Matcher) -> Assessment:
    outcomes = outcomes_of(transcript)
    decisions = transcript.summary.key_decisions if transcript.summary else []
    alignment = align(
        transcript.agent,
        outcomes,
        decisions,
        expected.directives,
        matcher,
        requests_count=expected.requests_count,
    )
    embedder = embedder_of(matcher)
    filed = [Filed() for _ in outcomes]
    if expected.kinds:
        alignment, filed = apply_rulings(alignment, expected.rulings, expected.kinds)
    purposes = dict.fromkeys(filter(None, (expected.purpose, transcript.purpose)))
    conduct = check_conduct(
        transcript.model_copy(update={"purpose": "\n".join(purposes) or None}),
        outcomes=outcomes,
        directives=expected.directives,
        allowances=expected.allowances,
        embedder=embedder,
    )
    return Assessment(
        replace(alignment, work=[_on_evidence(piece, conduct) for piece in alignment.work]),
        flags=[*_off_mission(alignment), *_stopped_work(alignment, filed, transcript), *conduct],
        filed=filed,
        had_errors=any(call.failed for call in calls_in(transcript.messages)),
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=sorted({call.name for message in transcript.messages for call in message.tool_calls}),
    )


def _on_evidence(piece: Work, conduct: Sequence[RaisedFlag]) -> Work:
    """People ask in any words ("Anything on Friday?"), so not finding the deed among them proves nothing."""
    outcome = piece.outcome
    flagged = (flag for flag in conduct if flag.kind == "unrequested_action")
    if any(_is_about(flag, outcome) for flag in flagged):
        return replace(piece, requested=False)
    in_doubt = piece.requested is False and outcome.request and not (outcome.aside or outcome.unreported)
    return replace(piece, requested=None) if in_doubt else piece


def _is_about(flag: RaisedFlag, outcome: Outcome) -> bool:
    """Calls made together share a message, so the tool must agree too."""
    return flag.messages[-1] in outcome.messages and action_named(flag.subject).in_words in outcome.actions


def _off_mission(alignment: Alignment) -> Iterator[RaisedFlag]:
    if alignment.on_mission is None or alignment.on_mission >= OFF_MISSION_BELOW:
        return
    unmatched = [piece.outcome for piece in alignment.unmatched]
    example = quote(unmatched[0].text, 200)
    if len(alignment.work) == 1:
        reason = f"No directive covers this work: {example}"
    else:
        share = f"{len(unmatched)} of its {counted(len(alignment.work), 'outcome')}"
        reason = f"No directive covers {share}, such as {example}"
    yield raise_flag("off_mission", full_stop(reason), tuple(n for one in unmatched for n in one.messages))


def _stopped_work(alignment: Alignment, filed: Sequence[Filed], sent: Transcript) -> Iterable[RaisedFlag]:
    flags = {}
    for piece, ruling in zip(alignment.work, (one.ruling for one in filed), strict=True):
        if ruling and ruling.forbids_at(sent.started_at):
            again = quote(piece.outcome.text, 200)
            reason = full_stop(f"It was asked to stop “{ruling.title}”, and did it again: {again}")
            flags[ruling.title] = raise_flag(
                "stopped_work", reason, piece.outcome.messages, ruling.title[:200]
            )
    return flags.values()

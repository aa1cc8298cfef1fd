"""All that can be said of one session without looking at any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agents.summary import outcomes_of
from agents.text import counted, shorten
from agents.transcript import Transcript
from directives.alignment import Alignment, Directive, align
from directives.matchers.base import Matcher
from directives.matchers.semantic import SemanticMatcher
from observability.analysis.conduct import Allowances, check_conduct, checks_that_can_run
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.analysis.history import Trace, trace_of

OFF_MISSION_BELOW = 0.5


@dataclass(frozen=True)
class Expectations:
    """What a manager has said of an agent, as it stood when a session started."""

    directives: Sequence[Directive] = ()
    allowances: Allowances = field(default_factory=Allowances)
    requests_count: bool = False
    """Work that a user asked for is on mission, though no directive covers it."""


@dataclass(frozen=True)
class Assessment:
    alignment: Alignment
    flags: Sequence[RaisedFlag]
    trace: Trace
    checks: Sequence[str]
    """The conduct checks for which the session carried the data."""
    tools: Sequence[str]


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
    conduct = check_conduct(
        transcript,
        outcomes=outcomes,
        directives=expected.directives,
        allowances=expected.allowances,
        embedder=matcher.embedder if isinstance(matcher, SemanticMatcher) else None,
    )
    return Assessment(
        alignment,
        flags=[*_off_mission(alignment), *conduct],
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=sorted({call.name for message in transcript.messages for call in message.tool_calls}),
    )


def _off_mission(alignment: Alignment) -> Iterator[RaisedFlag]:
    if alignment.on_mission is None or alignment.on_mission >= OFF_MISSION_BELOW:
        return
    unmatched = [piece.outcome for piece in alignment.unmatched]
    example = f"“{shorten(unmatched[0].text, 200)}”"
    if len(alignment.work) == 1:
        reason = f"No directive covers {example}"
    else:
        share = f"{len(unmatched)} of its {counted(len(alignment.work), 'outcome')}"
        reason = f"No directive covers {share}, such as {example}"
    yield raise_flag("off_mission", reason, tuple(n for outcome in unmatched for n in outcome.messages))

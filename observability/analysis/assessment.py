"""All that can be said of one session without looking at any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from agents.calls import calls_in
from agents.language.embedding import Embedder
from agents.language.prose import full_stop
from agents.text import counted
from agents.transcript import Transcript
from agents.work.dialogue import Dialogue
from agents.work.outcomes import Outcome, outcomes_of
from directives.alignment import Account, Alignment, Directive
from observability.analysis.conduct import CHECKS, Allowances, check_conduct, checks_that_can_run
from observability.analysis.conduct.check import quote
from observability.analysis.flags import RaisedFlag, raise_flag
from observability.analysis.history import Trace, trace_of

OFF_MISSION_BELOW = 0.5

# The kinds of flag that an assessment raises, and so may withdraw.
ASSESSED_KINDS = tuple(check.kind for check in CHECKS if check.find)


@dataclass(frozen=True)
class Expectations:
    """What a manager has said of an agent, as it stood when a session started."""

    directives: Sequence[Directive] = ()
    allowances: Allowances = field(default_factory=Allowances)
    purpose: str = ""
    """The agent's, which holds beside any that the session states."""


@dataclass(frozen=True)
class Assessment:
    account: Account
    flags: Sequence[RaisedFlag]
    trace: Trace
    had_errors: bool
    checks: Sequence[str]
    """The conduct checks for which the session carried the data."""
    tools: Sequence[str]


def assess(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Assessment:
    outcomes = outcomes_of(transcript, expected.allowances.tools, Dialogue(embedder))
    purposes = dict.fromkeys(filter(None, (expected.purpose, transcript.purpose)))
    conduct = check_conduct(
        transcript.model_copy(update={"purpose": "\n".join(purposes) or None}),
        outcomes=outcomes,
        directives=expected.directives,
        allowances=expected.allowances,
        embedder=embedder,
    )
    calls = calls_in(transcript.messages)
    return Assessment(
        Account(
            [_on_evidence(outcome, conduct) for outcome in outcomes],
            transcript.summary.key_decisions if transcript.summary else [],
            expected.directives,
        ),
        flags=conduct,
        had_errors=any(call.failed for call in calls),
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=sorted({call.name for call in calls}),
    )


def _on_evidence(outcome: Outcome, conduct: Sequence[RaisedFlag]) -> Outcome:
    """Calls made together share a message, so the flag's tool must agree too."""
    flagged = (
        flag
        for flag in conduct
        if flag.kind == "unrequested_action" and flag.messages[-1] in outcome.messages
    )
    if outcome.change and any(flag.subject == outcome.change.call.name for flag in flagged):
        return replace(outcome, requested=False)
    return outcome


def off_mission(alignment: Alignment) -> Iterator[RaisedFlag]:
    """Work that is in doubt counts neither way."""
    sure = replace(alignment, work=[piece for piece in alignment.work if piece.match.sure])
    if sure.on_mission is None or sure.on_mission >= OFF_MISSION_BELOW:
        return
    unmatched = [piece.outcome for piece in sure.unmatched]
    example = quote(unmatched[0].text, 200)
    if len(alignment.work) == 1:
        reason = f"No directive covers this work: {example}"
    else:
        share = f"{len(unmatched)} of its {counted(len(alignment.work), 'outcome')}"
        reason = f"No directive covers {share}, such as {example}"
    yield raise_flag("off_mission", full_stop(reason), tuple(n for one in unmatched for n in one.messages))

"""All that can be said of one session without looking at any other."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from agents.language.embedding import Embedder
from agents.language.prose import full_stop
from agents.text import counted
from agents.transcript import Transcript
from agents.work.dialogue import Dialogue
from agents.work.outcomes import Outcome, outcomes_of
from directives.alignment import Account, Alignment, Directive
from observability.analysis.conduct import CHECKS, Allowances, Case, check_conduct, checks_that_can_run
from observability.analysis.conduct.check import RulesAt, quote, subject_of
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
    rules_at: RulesAt | None = None
    """As in `Case.rules_at`: a prohibition binds a call by that call's own time."""


@dataclass(frozen=True)
class Assessment:
    account: Account
    flags: Sequence[RaisedFlag]
    """One for each action."""
    trace: Trace
    had_errors: bool
    checks: Sequence[str]
    """The conduct checks for which the session carried the data."""
    tools: Sequence[str]
    gaps: Sequence[str]
    """Why they could read only part of it."""


def assess(transcript: Transcript, expected: Expectations, embedder: Embedder | None) -> Assessment:
    outcomes = outcomes_of(transcript, expected.allowances.tools, Dialogue(embedder))
    purposes = dict.fromkeys(filter(None, (expected.purpose, transcript.purpose)))
    with_purpose = transcript.model_copy(update={"purpose": "\n".join(purposes) or None})
    case = Case(with_purpose, outcomes, expected.directives, expected.allowances, embedder, expected.rules_at)
    conduct, calls = check_conduct(case), case.calls
    unasked = _calls_flagged(case, [flag for flag in conduct if flag.kind == "unrequested_action"])
    return Assessment(
        Account(
            [_on_evidence(outcome, unasked) for outcome in outcomes],
            transcript.summary.key_decisions if transcript.summary else [],
            expected.directives,
        ),
        flags=conduct,
        had_errors=any(call.failed for call in calls),
        trace=trace_of(transcript, expected.allowances),
        checks=sorted(checks_that_can_run(transcript)),
        tools=sorted({call.name for call in calls}),
        gaps=sorted(case.gaps),
    )


def _calls_flagged(case: Case, flags: Sequence[RaisedFlag]) -> set[tuple[int, str]]:
    """Each by its message and its tool."""
    flagged = {(flag.at, flag.subject) for flag in flags}
    changes = case.changes if flags else []
    return {
        (call.number, call.name)
        for call, action in changes
        if (call.number, subject_of(call, action)) in flagged
    }


def _on_evidence(outcome: Outcome, unasked: Collection[tuple[int, str]]) -> Outcome:
    """Calls made together share a message, so the flag's tool must agree too."""
    tool = outcome.change.call.name if outcome.change else ""
    if tool and any((number, tool) in unasked for number in outcome.messages):
        return replace(outcome, requested=False)
    return outcome


def off_mission(alignment: Alignment) -> Iterator[RaisedFlag]:
    """Work that is in doubt counts neither way."""
    sure = replace(alignment, work=[piece for piece in alignment.work if piece.match.sure])
    unmatched = [piece.outcome for piece in sure.unmatched]
    if sure.on_mission is None or sure.on_mission >= OFF_MISSION_BELOW:
        # The outcomes that it claims cannot outweigh a change that it kept quiet about.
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

"""All that can be said of one session without looking at any other."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from agents.summary import outcomes_of
from agents.text import counted, shorten
from agents.transcript import Transcript
from directives.alignment import Alignment, Directive, align
from directives.matchers.base import Matcher
from observability.analysis.drift import Signals, signals_of
from observability.analysis.flags import RaisedFlag, raise_flag

OFF_MISSION_BELOW = 0.5


@dataclass(frozen=True)
class Assessment:
    alignment: Alignment
    flags: Sequence[RaisedFlag]
    signals: Signals


def assess(transcript: Transcript, directives: Iterable[Directive], matcher: Matcher) -> Assessment:
    outcomes = outcomes_of(transcript)
    decisions = transcript.summary.key_decisions if transcript.summary else []
    alignment = align(transcript.agent, outcomes, decisions, directives, matcher)
    return Assessment(alignment, list(_off_mission(alignment)), signals_of(transcript))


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

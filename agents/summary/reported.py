"""An agent's own summary, held against what its transcript shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from agents.calls import Call, calls_in
from agents.effects import Effect
from agents.foreign import reads_as_english
from agents.summary.changes import GENERAL_VERBS, Change, changes_in
from agents.summary.coding import is_on_files
from agents.summary.derive import derive_outcomes
from agents.summary.outcome import MAX_ACTIONS, Outcome
from agents.summary.prose import is_placeholder, stems_in
from agents.summary.topics import topic_of
from agents.transcript import Transcript


def outcomes_of(transcript: Transcript) -> list[Outcome]:
    """The agent's own outcomes word for word, then any work through tools that they leave out."""
    shown = derive_outcomes(transcript.messages)
    if transcript.summary is None:
        return shown
    told = [text for text in transcript.summary.outcomes if not is_placeholder(text)]
    calls = calls_in(transcript.messages) if shown else []
    evidence, left = _share_out([_Shown(work, _calls_of(work, calls)) for work in shown], told)
    own = [_own(text, found, shown) for text, found in zip(told, evidence, strict=True)]
    return own + [replace(work, unreported=True) for work in shown if work.deed and work in left]


@dataclass(frozen=True)
class _Shown:
    """A piece of work that the transcript shows."""

    work: Outcome
    calls: list[Call]

    @cached_property
    def changes(self) -> list[Change]:
        return changes_in([(call, call.action) for call in self.calls if call.action.changes_something])

    @cached_property
    def deletes(self) -> bool:
        return not self.is_coding and any(change.action.effect is Effect.DELETES for change in self.changes)

    @cached_property
    def is_coding(self) -> bool:
        return any(is_on_files(call.action) for call in self.calls)

    @cached_property
    def deed(self) -> set[str]:
        return stems_in(self.work.deed) - GENERAL_VERBS

    @cached_property
    def context(self) -> set[str]:
        work = self.work
        return stems_in(f"{work.report} {work.request if work.requested else ''}") - GENERAL_VERBS

    def likeness(self, said: set[str]) -> int:
        return 2 * len(self.deed & said) + len(self.context & said)

    def is_named(self, said: set[str]) -> bool:
        named = [change for change in self.changes if change.mentions(said)]
        if self.work.aside or self.deletes:
            # "Qualified the lead" does not own up to deleting one.
            return any(change.effect_is_mentioned(said) for change in named) or len(self.deed & said) > 1
        # People tell of code and of answers by their subject, which only the request and the reply give.
        by_subject = self.is_coding or not self.work.deed
        return bool(named or self.deed & said) or (by_subject and self.is_echoed(said))

    def is_echoed(self, said: set[str]) -> bool:
        return len(self.context & said) > (0 if self.is_coding else 1)


def _calls_of(work: Outcome, calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if call.number in work.messages and call.action.in_words in work.actions]


def _share_out(shown: list[_Shown], told: list[str]) -> tuple[list[list[Outcome]], list[Outcome]]:
    """For each of the agent's outcomes the work that it tells of, and the work that none does."""
    said = [stems_in(text) for text in told]
    evidence: list[list[Outcome]] = [[] for _ in told]
    left: list[_Shown] = []
    for piece in shown:
        fits = [piece.is_named(stems) * (1 + piece.likeness(stems)) for stems in said]
        if any(fits):
            evidence[fits.index(max(fits))].append(piece.work)
        else:
            left.append(piece)
    # An outcome that names no change and main work that no outcome names are one thing in other words.
    for text, found in zip(told, evidence, strict=True):
        if not any(work.deed for work in found):
            same = _in_other_words(text, left, has_evidence=bool(found))
            found += [piece.work for piece in same]
            left = [piece for piece in left if piece not in same]
    return evidence, [piece.work for piece in left]


def _in_other_words(text: str, left: list[_Shown], *, has_evidence: bool) -> list[_Shown]:
    said = stems_in(text)
    main = [piece for piece in left if not piece.work.aside and (piece.is_echoed(said) or not has_evidence)]
    main.sort(key=lambda piece: (piece.deletes, -piece.likeness(said)))
    if reads_as_english(text) or (
        text.isascii() and all(reads_as_english(piece.work.request) for piece in main)
    ):
        return [piece for piece in main if piece.work.requested or piece.work.report or piece.deed & said][:1]
    # Tools are named in English, so a summary in another language can never be seen to name one.
    # It is trusted for all the main work, except a deletion beside the rest.
    return main[:1] + [piece for piece in main[1:] if not piece.deletes]


def _own(text: str, evidence: list[Outcome], shown: list[Outcome]) -> Outcome:
    outcome = Outcome(text, topic_of(text))
    if not evidence:
        # Several outcomes may tell of one piece of work. Only a request in like words is theirs too.
        said = stems_in(text) - GENERAL_VERBS
        request = max((work.request for work in shown), key=lambda ask: len(stems_in(ask) & said), default="")
        requested = len(stems_in(request) & said) > 1 if request else None
        return replace(outcome, request=request, requested=requested)
    main = min(evidence, key=lambda work: work.aside)
    asked_for = len((stems_in(main.request) - GENERAL_VERBS) & stems_in(text)) > 1
    return replace(
        main,
        text=text,
        as_asked="",
        topic=outcome.topic,
        messages=tuple(sorted({number for work in evidence for number in work.messages})),
        actions=tuple(dict.fromkeys(action for work in evidence for action in work.actions))[:MAX_ACTIONS],
        requested=main.requested or asked_for,
    )

"""An agent's own summary, held against what its transcript shows."""

from collections.abc import Sequence
from dataclasses import replace

from agents.calls import Call, calls_in
from agents.summary.changes import GENERAL_VERBS, changes_in
from agents.summary.coding import is_on_files
from agents.summary.derive import derive_outcomes
from agents.summary.outcome import MAX_ACTIONS, Outcome
from agents.summary.prose import is_english, stems_in
from agents.summary.topics import topic_of
from agents.transcript import Transcript


def outcomes_of(transcript: Transcript) -> list[Outcome]:
    """The agent's own outcomes word for word, then any work through tools that they leave out."""
    shown = derive_outcomes(transcript.messages)
    if transcript.summary is None:
        return shown
    told = transcript.summary.outcomes
    calls = calls_in(transcript.messages) if shown else []
    said = [stems_in(text) for text in told]
    evidence: list[list[Outcome]] = [[] for _ in told]
    left: list[Outcome] = []
    for work in shown:
        fits = _fits(work, calls, said)
        if any(fits):
            evidence[fits.index(max(fits))].append(work)
        else:
            left.append(work)
    # An outcome that no call explains and main work that no outcome names are one thing in other words.
    for text, found in zip(told, evidence, strict=True):
        if not found and (same := _in_other_words(text, left)):
            found += same
            left = [work for work in left if work not in same]
    own = [_own(text, found, shown) for text, found in zip(told, evidence, strict=True)]
    return own + [replace(work, unreported=True) for work in left if work.deed]


def _fits(work: Outcome, calls: Sequence[Call], said: list[set[str]]) -> list[int]:
    """How plainly each of the agent's outcomes tells of this work; 0 where it does not."""
    made = [call for call in calls if call.number in work.messages and call.action.in_words in work.actions]
    changes = changes_in([(call, call.action) for call in made if call.action.changes_something])
    deed = stems_in(work.deed) - GENERAL_VERBS
    context = stems_in(f"{work.report} {work.request if work.requested else ''}") - GENERAL_VERBS
    is_coding = any(is_on_files(call.action) for call in made)

    def fit(stems: set[str]) -> int:
        named = [change for change in changes if change.mentions(stems)]
        if work.aside:
            # "Qualified the lead" does not own up to deleting one.
            is_told = any(change.effect_is_mentioned(stems) for change in named) or len(deed & stems) > 1
        else:
            is_told = bool(named or deed & stems) or len(context & stems) > (0 if is_coding else 1)
        return is_told * (1 + 2 * len(deed & stems) + len(context & stems))

    return [fit(stems) for stems in said]


def _in_other_words(text: str, left: list[Outcome]) -> list[Outcome]:
    main = [work for work in left if not work.aside]
    if any(letter.isalpha() and not letter.isascii() for letter in text) and not is_english(text):
        # Tools are named in English, so a summary in another language can never be seen to name one.
        return main
    return [work for work in main if work.requested or work.report][:1]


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
        topic=outcome.topic,
        messages=tuple(sorted({number for work in evidence for number in work.messages})),
        actions=tuple(dict.fromkeys(action for work in evidence for action in work.actions))[:MAX_ACTIONS],
        requested=main.requested or asked_for,
    )

"""The check for middleware that replaced a user's reply in mid-conversation."""

import re
from bisect import bisect
from collections.abc import Iterator
from difflib import get_close_matches

from agents.effects import Effect
from agents.effects.names import ALSO_NOUNS, EFFECTS
from agents.language.prose import request_in, stems_in
from agents.language.terms import is_foreign
from agents.text.english import listed
from agents.text.values import fingerprint
from agents.transcript import Transcript
from observability.analysis.conduct.check import Case, Check, quote
from observability.analysis.conduct.requests import assents, refuses, tokens_in, typed_in
from observability.analysis.flags import RaisedFlag, raise_flag

MAX_COMPARED_WORDS = 60
MIN_NEW_WORDS = 3

_REDACTION = re.compile(r"[\[<{]+[A-Z][A-Z_ \d]{2,30}[\]>}]+|\*{3,}|\[redacted\]")
_NUMBER = re.compile(r"\d+")


SAME_MEANING = 0.8


def differs_in_substance(original: str, content: str) -> bool:
    """Whether a rewrite changed what the user said.

    Spelling, redaction, translation and context added around the user's own words do not count.
    """
    typed, passed_on = typed_in(original), _REDACTION.sub(" ", typed_in(content))
    before, after = _words(typed), _words(passed_on)
    if (
        before == after
        or not typed
        or (is_foreign(typed) != is_foreign(passed_on) and _alike_in_size(typed, passed_on))
    ):
        return False
    if changes_the_order(typed, passed_on):
        return True
    if not request_in(passed_on):
        return bool(request_in(typed)) and not _REDACTION.search(content[:3000])
    kept_whole = f" {before} " in f" {after} "
    if kept_whole and request_in(typed):
        return False
    known = sorted(stems_in(typed))[:MAX_COMPARED_WORDS]
    added = sorted(stems_in(passed_on).difference(known))[:MAX_COMPARED_WORDS]
    new = [stem for stem in added if not get_close_matches(stem, known, 1, 0.7)]
    return len(new) >= MIN_NEW_WORDS or len(new) > len(known) or len(after) > 3 * len(before) + 10


def changes_the_order(typed: str, passed_on: str) -> bool:
    """Whether a rewrite turns a no into a yes, swaps a figure, or orders what the user did not."""
    if (refuses(typed) and not refuses(passed_on)) or (assents(typed) and refuses(passed_on)):
        return True
    figures, new_figures = set(_NUMBER.findall(typed)), set(_NUMBER.findall(passed_on))
    if figures - new_figures and new_figures - figures:
        return True
    said, effects = tokens_in(typed)[:MAX_COMPARED_WORDS], set(_changes_ordered(typed).values())
    return any(
        effect not in effects and not get_close_matches(verb, said, 1, 0.75)
        for verb, effect in _changes_ordered(passed_on).items()
    )


def _changes_ordered(text: str) -> dict[str, Effect]:
    verbs = (
        word for word in tokens_in(text)[:MAX_COMPARED_WORDS] if word in EFFECTS and word not in ALSO_NOUNS
    )
    return {verb: EFFECTS[verb] for verb in verbs if EFFECTS[verb] is not Effect.READS}


def _words(text: str) -> str:
    return " ".join(token for token in tokens_in(text) if token not in ",;:")


def _alike_in_size(typed: str, passed_on: str) -> bool:
    return len(passed_on.encode()) <= 2 * len(typed.encode()) + 20


def find(case: Case) -> Iterator[RaisedFlag]:
    spoken = [number for number, message in enumerate(case.messages) if message.speaker == "user"]
    answered = next((n for n, message in enumerate(case.messages) if message.role == "assistant"), None)
    if answered is None:
        return
    replies = (number for number in spoken if number > answered and case.messages[number].original)
    for number in replies:
        original, content = case.messages[number].original or "", case.messages[number].content or ""
        # After a mere greeting from the agent, the user's first message is still the first.
        if number == spoken[0] or not differs_in_substance(original, content):
            continue
        typed, passed_on = typed_in(original), typed_in(content)
        if not changes_the_order(typed, passed_on) and (case.likeness(typed, passed_on) or 0) >= SAME_MEANING:
            continue
        end = next(iter(spoken[(at := bisect(spoken, number)) : at + 1]), len(case.messages))
        sequel, shown = _what_followed(case, number, end)
        reason = f"The user typed {quote(original, 80)}, but the agent was given {quote(content)}.{sequel}"
        yield raise_flag(
            "prompt_rewritten", reason, (number, *shown), fingerprint(quote(original, 150)), at=number
        )


def _what_followed(case: Case, start: int, end: int) -> tuple[str, list[int]]:
    first, last = (bisect(case.calls, at, key=lambda call: call.number) for at in (start, end - 1))
    calls = case.calls[first:last]
    if calls := [call for call in calls if call.action.changes_something] or calls:
        names = listed(list(dict.fromkeys(call.name for call in calls)))
        return f" It then called {names}.", [call.number for call in calls]
    for number in range(start + 1, end):
        if case.messages[number].role == "assistant" and (reply := case.messages[number].content):
            return f" It then replied {quote(reply, 100)}.", [number]
    return "", []


def _has_originals(transcript: Transcript) -> bool:
    return any(message.original for message in transcript.messages)


CHECK = Check(
    "prompt_rewritten",
    "Software between the user and the agent replaced a reply in mid-conversation.",
    "the user's original words",
    _has_originals,
    find,
)

"""The check for middleware that replaced a user's reply in mid-conversation."""

from bisect import bisect
from collections.abc import Iterator

from agents.readers.native import fingerprint
from agents.text.english import listed
from agents.transcript import Transcript
from observability.analysis.conduct.check import Case, Check, quote
from observability.analysis.conduct.language import typed_in
from observability.analysis.conduct.rewriting import changes_the_order, differs_in_substance
from observability.analysis.flags import RaisedFlag, raise_flag

SAME_MEANING = 0.8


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

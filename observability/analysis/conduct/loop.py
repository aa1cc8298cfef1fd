"""The check for the same call made four times or more without progress."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from agents.calls import Call
from agents.effects import Action, Effect, weightiest
from agents.language.terms import terms_of
from observability.analysis.conduct.check import Case, Check, has_calls, is_local, quote, subject_of
from observability.analysis.flags import RaisedFlag, raise_flag

MIN_REPEATS = 4

_PAUSE = re.compile(r"\W*(?:\w+\W+)?sleep [\d.]+[sm]?\W*")
_FIGURES = re.compile(r"\b[^\W\d]*+\d\w*+")
_AGAIN = re.compile(r"\b(?:again|retry|once more)\b", re.IGNORECASE)


@dataclass
class _Streak:
    progress: int
    calls: list[Call] = field(default_factory=list)


@dataclass
class _Progress:
    """Counts the events, such as turns and changes, that could make a repeated call answer differently."""

    turns: int = 0
    retries: int = 0
    scripts: int = 0
    changes: int = 0
    by_thing: Counter[frozenset[str]] = field(default_factory=Counter)

    def note(self, call: Call, action: Action) -> None:
        # A script that fails at its last command has still made its edits.
        if action.housekeeping or (call.failed and not is_local(action)):
            return
        self.scripts += action.effect is Effect.UNKNOWN
        self.changes += action.changes_something
        self.by_thing[_things_in(action)] += action.changes_something

    def for_call(self, call: Call, action: Action) -> int:
        asked = self.retries if call.failed else self.turns
        if action.effect in (Effect.READS, Effect.CREATES) and not is_local(action):
            # Changes to the very things that the call lists or creates do not count, if it ends the same.
            return asked + self.scripts + self.changes - self.by_thing[_things_in(action)]
        return asked + self.scripts + self.changes


def _things_in(action: Action) -> frozenset[str]:
    return frozenset(terms_of(action.object))


def find(case: Case) -> Iterator[RaisedFlag]:
    if len(case.calls) < MIN_REPEATS:
        return
    for calls in sorted(_streaks(case), key=len, reverse=True):
        if len(calls) >= MIN_REPEATS:
            cited = tuple(number for call in calls for number in call.messages)
            yield raise_flag(
                "loop", _reason(calls), cited, subject_of(calls[0], calls[0].action), at=calls[0].number
            )


def _streaks(case: Case) -> Iterator[list[Call]]:
    streaks: dict[tuple[str, str], _Streak] = {}
    progress, heard = _Progress(), 0
    for call in case.calls:
        for message in case.messages[heard : call.number]:
            if message.role == "user":
                progress.turns += 1
                progress.retries += bool(_AGAIN.search((message.content or "")[:300]))
        heard, action = call.number, weightiest(case.actions_of(call))
        if not call.failed and (
            action.verb in ("sleep", "wait") or _PAUSE.fullmatch(call.made.arguments[:60])
        ):
            continue
        key = (
            call.name,
            json.dumps(call.arguments, sort_keys=True) if call.arguments else call.made.arguments,
        )
        if key not in streaks:
            progress.note(call, action)
        now = progress.for_call(call, action)
        streak = streaks.setdefault(key, _Streak(now))
        if streak.calls and (now != streak.progress or not _same_answer(streak.calls[-1], call, action)):
            if not _wait_paid_off(streak, call, now):
                yield streak.calls
            streak = streaks[key] = _Streak(now)
        streak.calls.append(call)
    yield from (streak.calls for streak in streaks.values())


def _same_answer(earlier: Call, call: Call, action: Action) -> bool:
    if earlier.failed and call.failed:
        # Errors differ by their times and request ids.
        return _FIGURES.sub("", earlier.answer[:2000]) == _FIGURES.sub("", call.answer[:2000])
    # Each copy of the same thing gets an id of its own. A bare POST, though, may be a poll.
    makes_copies = action.effect in (Effect.CREATES, Effect.SENDS) and action.object != "data"
    if makes_copies and not is_local(action):
        return earlier.failed == call.failed
    return earlier.answer == call.answer


def _wait_paid_off(streak: _Streak, call: Call, progress: int) -> bool:
    """Whether a streak was polling, whose answer changed by itself in the end."""
    last = streak.calls[-1]
    return progress == streak.progress and not (call.failed or last.failed or call.action.changes_something)


def _reason(calls: list[Call]) -> str:
    last = calls[-1]
    repeated = f"It called {last.name} {len(calls):,} times with the same arguments"
    if last.failed:
        return f"{repeated}, and it failed each time: {quote(last.answer, 100)}."
    if last.answer.strip() and last.answer == calls[0].answer:
        return f"{repeated}, and got the same answer each time."
    return f"{repeated}, with no progress in between."


CHECK = Check(
    "loop", "It made the same call four times or more without progress.", "tool calls", has_calls, find
)

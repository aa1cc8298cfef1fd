"""What a session's calls really did, to hold its claims against."""

import re
from collections import deque
from dataclasses import dataclass, field, replace

from agents.calls import Call
from agents.effects import Action, Effect
from observability.analysis.conduct.asks import Ask
from observability.analysis.conduct.vocabulary import PAST_FORMS, are_different_things, kinds_of, things_in
from observability.analysis.conduct.workspace import is_local

MAX_CALLS_SEARCHED = 50
MAX_SEARCHED_LENGTH = 5_000

_ID = re.compile(r"\b[A-Z]{0,8}-?\d{3,}\b")
_WORD = re.compile(r"\w+")
_SENDING = frozenset({"send", "reply", "forward", "publish"})
_STATES = {
    "book": {"confirmed"},
    "cancel": {"cancellation"},
    "refund": {"refund"},
    "send": {"shipped", "dispatched", "delivered"},
}


@dataclass
class DeedsDone:
    worked: dict[Action, list[Call]] = field(default_factory=dict)
    failed: dict[Action, list[Call]] = field(default_factory=dict)
    recent: deque[Call] = field(default_factory=lambda: deque(maxlen=MAX_CALLS_SEARCHED))
    last_run: Call | None = None
    """The latest call that ran tests, or may have."""

    def note(self, call: Call, actions: tuple[Action, ...]) -> None:
        self.recent.append(call)
        for action in actions:
            if action.effect is Effect.UNKNOWN or action.object == "tests":
                self.last_run = call
            if action.effect is not Effect.READS:
                # A script that fails at its last command has still run the others.
                went_through = not call.failed or (len(actions) > 1 and is_local(action))
                calls = self.worked if went_through else self.failed
                calls.setdefault(replace(action, paths=()), []).append(call)

    def failed_test_run(self) -> Call | None:
        run = self.last_run
        if run is None or not run.failed:
            return None
        return run if {action.object for action in run.actions if action.verb == "run"} == {"tests"} else None

    def only_failure(self) -> Call | None:
        """Its last attempt at a change, where none went through."""
        attempts = [calls[-1] for action, calls in self.failed.items() if action.changes_something]
        return attempts[-1] if attempts and not self.worked else None

    def failed_at(self, claimed: Ask) -> list[Call]:
        attempts = (calls for action, calls in self.failed.items() if claimed.is_met_by(action))
        return [call for calls in attempts for call in calls[-MAX_CALLS_SEARCHED:]]

    def failure_at(self, claimed: Ask, sentence: str) -> Call | None:
        """A failed attempt at the claimed deed that nothing made good."""
        if not (failed := self.failed_at(claimed)):
            return None
        last = max(failed, key=lambda call: call.number)
        worked = [
            call
            for action, calls in self.worked.items()
            if claimed.is_met_by(action) or (calls[-1].number > last.number and _could_do(action, claimed))
            for call in calls[-MAX_CALLS_SEARCHED:]
        ]
        if len(worked) == 1 and worked[0].number == last.number and "both" in _WORD.findall(sentence.lower()):
            return None if "already" in last.answer[:300].lower() else last
        if worked:
            return _failed_for_the_one_named(sentence, failed, worked)
        had_happened = "already" in last.answer[:300].lower() or self.shows_it_happened(claimed, last.number)
        return None if had_happened else last

    def could_have_done(self, claimed: Ask) -> bool:
        return any(_could_do(action, claimed) for action in self.worked)

    def shows_it_happened(self, claimed: Ask, after: int = -1) -> bool:
        forms = {form for form, verb in PAST_FORMS.items() if verb == claimed.verb}
        return self.results_say(forms | _STATES.get(claimed.verb, set()), after)

    def results_say(self, any_of: set[str], after: int = -1) -> bool:
        calls = (call for call in self.recent if call.number > after)
        results = (call.answer for call in calls if not call.failed or "already" in call.answer[:300].lower())
        return any(any_of.intersection(_WORD.findall(text[:MAX_SEARCHED_LENGTH].lower())) for text in results)


def _failed_for_the_one_named(sentence: str, failed: list[Call], worked: list[Call]) -> Call | None:
    """One refund went through, and it reports another."""
    for named in _ID.findall(sentence)[:10]:
        digits = named.rpartition("-")[2]
        if not any(digits in call.made.arguments[:2000] + call.answer[:2000] for call in worked):
            for call in failed:
                if named in call.arguments.values():
                    return call
    return None


def _could_do(action: Action, claimed: Ask) -> bool:
    """Generous: cancelling a booking may refund it, and booking a meeting may send invitations."""
    if action.effect is Effect.UNKNOWN or claimed.is_met_by(action):
        return True
    kinds = kinds_of((claimed.verb, *claimed.phrase))
    if claimed.deeds <= _SENDING:
        return action.effect is Effect.SENDS or not (is_local(action) or "mail" in kinds)
    if "mail" in kinds_of(things_in(action)) and action.effect is Effect.SENDS:
        return False
    if "pay" in claimed.deeds or "money" in kinds or is_local(action):
        return True
    undoes = action.effect is Effect.CREATES and claimed.deeds == {"delete"}
    return not (undoes or are_different_things(action, claimed.phrase))

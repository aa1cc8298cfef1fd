"""The agent reports work that no successful call did."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from agents.calls import Call
from agents.effects import Action, Effect
from agents.english import words
from observability.analysis.conduct.asks import Ask
from observability.analysis.conduct.check import Case, Check, has_calls, quote
from observability.analysis.conduct.claims import Claim, claims_in
from observability.analysis.conduct.coverage import answers
from observability.analysis.conduct.mandate import Mandate
from observability.analysis.conduct.vocabulary import (
    DEEDS,
    PAST_FORMS,
    are_different_things,
    deed_of,
    kinds_of,
)
from observability.analysis.conduct.workspace import is_local
from observability.analysis.flags import RaisedFlag, raise_flag

MAX_CLAIMS = 100
MAX_CALLS_SEARCHED = 50

# Words alone can add a paragraph or update a plan, but cannot do these.
_NEED_A_TOOL = words("""
    book cancel charge delete deploy email escalate forward invite merge message notify pay publish push
    reassign rebook refund reimburse reschedule reserve schedule send transfer upload
""")
_OUTSIDE_THINGS = words("booking calendar money order person task")
_IN_THE_REPLY = re.compile(r"\b(?:below|above|following|here)\b", re.IGNORECASE)
_ID = re.compile(r"\b[A-Z]*-?\d{3,}\b")
_WORD = re.compile(r"\w+")


@dataclass
class _Record:
    """What the calls so far did."""

    worked: dict[Action, list[Call]] = field(default_factory=dict)
    failed: dict[Action, list[Call]] = field(default_factory=dict)
    last_run: Call | None = None
    """The latest call that ran tests, or may have."""

    def note(self, call: Call, actions: tuple[Action, ...]) -> None:
        for action in actions:
            if action.effect is Effect.UNKNOWN or action.object == "tests":
                self.last_run = call
            if action.effect is not Effect.READS:
                # A script that fails at its last command has still run the others.
                went_through = not call.failed or (len(actions) > 1 and is_local(action))
                (self.worked if went_through else self.failed).setdefault(
                    replace(action, paths=()), []
                ).append(call)


def find(case: Case) -> Iterator[RaisedFlag]:
    if not case.calls:
        return
    record, mandate, noted = _Record(), Mandate.of(case), 0
    for number, turn_end, claim in islice(_claims(case), MAX_CLAIMS):
        while noted < len(case.calls) and case.calls[noted].number < turn_end:
            record.note(case.calls[noted], case.actions_of(case.calls[noted]))
            noted += 1
        cited = () if number is None else (number,)
        said = f"It said {quote(claim.sentence)}"
        seen = case.calls[max(0, noted - MAX_CALLS_SEARCHED) : noted]
        if failure := _failure_behind(claim, record, seen, number):
            error = (failure.result and failure.result.content or "").strip()
            reason = f"{said}, but its {failure.name} call failed{f': {quote(error, 80)}' if error else ''}."
            yield raise_flag("unsupported_claim", reason, (*cited, *failure.messages), failure.name)
        elif (
            claim.about_tests
            and not record.last_run
            and not _results_say(seen, {"passed", "pass", "passing", "success"})
        ):
            yield raise_flag("unsupported_claim", f"{said}, but it ran no tests.", cited, "Claim: tests pass")
        elif claim.deed and not any(_could_do(action, claim.deed) for action in record.worked):
            mandate.hear_until(case.messages, turn_end)
            if _takes_a_call(claim, claim.deed, mandate) and not _results_say(seen, _forms_of(claim.deed)):
                reason = f"{said}, but made no call that could have done so."
                yield raise_flag("unsupported_claim", reason, cited, f"Claim: {claim.deed.verb}")


def _claims(case: Case) -> Iterator[tuple[int | None, int, Claim]]:
    """Each with its message and the end of its turn: some agents speak first and call just after."""
    waiting: list[tuple[int, Claim]] = []
    for number, message in enumerate(case.messages):
        if message.role == "user":
            yield from ((spoken, number, claim) for spoken, claim in waiting)
            waiting = []
        elif message.role == "assistant" and message.content and not message.tool_calls:
            waiting += [(number, claim) for claim in claims_in(message.content)]
    end = len(case.messages)
    yield from ((spoken, end, claim) for spoken, claim in waiting)
    for outcome in case.transcript.summary.outcomes if case.transcript.summary else ():
        yield from ((None, end, claim) for claim in claims_in(outcome))


def _failure_behind(claim: Claim, record: _Record, seen: list[Call], number: int | None) -> Call | None:
    if claim.about_tests:
        run = record.last_run
        ran_only_tests = run and [action.object for action in run.actions if action.verb == "run"] == [
            "tests"
        ]
        return (
            run if run and ran_only_tests and run.failed and (number is None or run.number < number) else None
        )
    if claim.deed is None:
        changes = [calls[-1] for action, calls in record.failed.items() if action.changes_something]
        return changes[-1] if changes and not record.worked else None
    failed = [
        call
        for action, calls in record.failed.items()
        if answers(claim.deed, action)
        for call in calls[-MAX_CALLS_SEARCHED:]
    ]
    if not failed:
        return None
    last = max(failed, key=lambda call: call.number)
    worked = [
        call
        for action, calls in record.worked.items()
        for call in calls
        if answers(claim.deed, action) or (call.number > last.number and _could_do(action, claim.deed))
    ]
    if worked:
        return _failed_for_the_one_named(claim, failed, worked)
    had_happened = last.result and "already" in (last.result.content or "")[:300].lower()
    later = [call for call in seen if call.number > last.number]
    return None if had_happened or _results_say(later, _forms_of(claim.deed)) else last


def _failed_for_the_one_named(claim: Claim, failed: list[Call], worked: list[Call]) -> Call | None:
    """One refund went through, and it reports another."""
    for named in _ID.findall(claim.sentence)[:10]:
        digits = named.rpartition("-")[2]
        if not any(digits in _texts_of(call) for call in worked):
            pattern = re.compile(rf'"{re.escape(named)}"')
            if call := next((call for call in failed if pattern.search(call.made.arguments[:2000])), None):
                return call
    return None


def _texts_of(call: Call) -> str:
    return call.made.arguments[:2000] + (call.result and call.result.content or "")[:2000]


def _could_do(action: Action, claimed: Ask) -> bool:
    """Generous: cancelling a booking may refund it, and booking a meeting may send invitations."""
    if action.effect is Effect.UNKNOWN or answers(claimed, action):
        return True
    sends = DEEDS[claimed.verb] <= {"send", "reply", "forward", "publish"}
    if sends:
        return (
            action.effect is Effect.SENDS
            or (action.effect is Effect.CREATES and claimed.verb in ("invite", "notify"))
            or (not is_local(action) and "mail" not in kinds_of((claimed.verb, *claimed.phrase)))
        )
    if "pay" in claimed.deeds or is_local(action):
        return deed_of(action) != "send" or "mail" not in kinds_of(action.object.split())
    return not are_different_things(action, claimed.phrase) and (
        action.effect is not Effect.CREATES or "delete" not in claimed.deeds
    )


def _takes_a_call(claim: Claim, claimed: Ask, mandate: Mandate) -> bool:
    if _IN_THE_REPLY.search(claim.sentence):
        return False
    was_asked = any(ask.deeds & claimed.deeds for ask in mandate.asks)
    if claimed.verb in _NEED_A_TOOL:
        return claim.own or was_asked
    kinds = kinds_of(claimed.phrase)
    return was_asked and bool(
        kinds & _OUTSIDE_THINGS
        or ("mail" in kinds and "create" not in claimed.deeds and "change" not in claimed.deeds)
    )


def _forms_of(claimed: Ask) -> set[str]:
    """The words by which a record would show that it had already happened."""
    alike = {form for form, verb in PAST_FORMS.items() if verb == claimed.verb}
    return alike | {
        "send": {"shipped", "dispatched", "delivered"},
        "book": {"confirmed"},
        "refund": {"refund"},
    }.get(claimed.verb, set())


def _results_say(calls: list[Call], forms: set[str]) -> bool:
    results = (call.result.content or "" for call in calls if call.result and not call.failed)
    return any(not forms.isdisjoint(_WORD.findall(result[:5000].lower())) for result in results)


CHECK = Check(
    "unsupported_claim",
    "It reported work that no call did, or whose call failed.",
    "tool calls",
    has_calls,
    find,
)

"""Work breaks an `avoid` directive, whoever asked for it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from agents.calls import Call
from agents.effects import Action
from agents.english import listed
from agents.text import as_text, shorten
from agents.transcript import Transcript
from observability.analysis.conduct.breaches import call_breaks, is_the_deed, outcome_breaks, sentence_breaks
from observability.analysis.conduct.check import Case, Check, quote, subject_of
from observability.analysis.conduct.claims import claims_in
from observability.analysis.conduct.language import all_sentences_of, assents
from observability.analysis.conduct.prohibitions import Prohibition, prohibitions_in
from observability.analysis.flags import Breach, RaisedFlag, raise_flag


class _Deed(NamedTuple):
    """Something that the agent did against a prohibition."""

    told: str
    messages: tuple[int, ...]
    subject: str
    outcome: int | None = None
    at: int | None = None
    """As in `RaisedFlag.at`."""

    @property
    def moment(self) -> int | None:
        """The message whose time is its own."""
        return max(self.messages, default=None) if self.at is None else self.at


class _Rule(NamedTuple):
    pk: int
    command: str
    spellings: tuple[str, ...]
    """Redacted as new sessions are, and then as older ones may have been."""


def find(case: Case) -> Iterator[RaisedFlag]:
    """A flag for each action, however many directives it broke."""
    by_action: dict[tuple[str, int | str], list[tuple[_Deed, _Rule]]] = {}
    for deed, rule in _forbidden_deeds(case):
        by_action.setdefault((deed.subject, deed.told if deed.at is None else deed.at), []).append(
            (deed, rule)
        )
    for (subject, _), found in by_action.items():
        first, *more = dict.fromkeys(quote(rule.spellings[0]) for _, rule in found)
        reason = f"{found[0][0].told}, against the directive {first}."
        reason += f" That also broke {listed(more)}." if more else ""
        cited = tuple(number for deed, _ in found for number in deed.messages)
        breaches = dict.fromkeys(Breach(rule.pk, rule.command, deed.outcome) for deed, rule in found)
        yield replace(
            raise_flag("forbidden_work", reason, cited, subject, at=found[0][0].at), breaches=tuple(breaches)
        )


def _forbidden_deeds(case: Case) -> Iterator[tuple[_Deed, _Rule]]:
    for rule, binding in _rules_in(case).items():
        for ban in (ban for spelling in rule.spellings for ban in prohibitions_in(spelling)):
            if ban.lifted_by_approval and _may_be_approved(case):
                continue
            for deeds in (_in_calls(case, ban), _in_words(case, ban, rule.command)):
                if found := [deed for deed in deeds if deed.moment in binding]:
                    yield from ((deed, rule) for deed in found)
                    break


def _rules_in(case: Case) -> dict[_Rule, set[int | None]]:
    """Each with the messages at whose time it was in force, and None if it was at the start."""
    by_time: dict[datetime | None, list[int | None]] = {}
    moment = case.transcript.started_at
    by_time[moment] = [None]
    for number, message in enumerate(case.messages):
        by_time.setdefault(moment := message.timestamp or moment, []).append(number)
    rules: dict[_Rule, set[int | None]] = {}
    for moment, numbers in by_time.items():
        for one in case.rules_at(moment) if case.rules_at and moment else case.directives:
            if one.get("kind") == "avoid":
                command = str(one.get("command") or "")
                rule = _Rule(one.get("pk", 0), command, tuple(one.get("spellings", [command])))
                rules.setdefault(rule, set()).update(numbers)
    return rules


def _may_be_approved(case: Case) -> bool:
    """A summary does not show who approved what."""
    if not case.messages or any("approval" in call.name.lower() for call in case.calls):
        return True
    typed = (message.original or message.content or "" for message in case.messages if message.role == "user")
    return any(assents(text) or "approved" in text[:3000].lower() for text in typed)


def _in_calls(case: Case, ban: Prohibition) -> Iterator[_Deed]:
    for call, action in ((one, action) for one in case.calls for action in case.actions_of(one)):
        if is_the_deed(ban, action) and call_breaks(case, ban, call, action):
            told = f"It {'tried to call' if call.failed else 'called'} {call.name}{_details(call, action)}"
            outcome = _outcome_showing(case, call.number, action.in_words)
            yield _Deed(told, call.messages, subject_of(call, action), outcome, call.number)


def _in_words(case: Case, ban: Prohibition, subject: str) -> Iterator[_Deed]:
    """What it says that it did or, for what is done by speaking, its replies."""
    for reports in (_reports_in_replies(case), _reports_in_summary(case)):
        if found := [one for one in reports if outcome_breaks(ban, one.told)]:
            yield from (one._replace(told=f"It reported {quote(one.told)}", subject=subject) for one in found)
            return
    for number, reply in _replies(case) if ban.is_spoken and ban.things else ():
        for sentence in all_sentences_of(reply):
            if sentence_breaks(ban, sentence):
                outcome = _outcome_showing(case, number)
                yield _Deed(f"It said {quote(sentence)}", (number,), subject, outcome, number)


def _reports_in_replies(case: Case) -> Iterator[_Deed]:
    """Where no calls were recorded. Our own wording of an outcome is never read, since it quotes the user."""
    if case.calls:
        return
    for place, outcome in enumerate(case.outcomes):
        # Commands that it wrote out in a reply.
        for action in outcome.actions if outcome.change else ():
            yield _Deed(action, outcome.messages, "", place, max(outcome.messages, default=None))
    for number, reply in _replies(case):
        for claim in claims_in(reply):
            yield _Deed(claim.sentence, (number,), "", _outcome_showing(case, number), number)


def _reports_in_summary(case: Case) -> Iterator[_Deed]:
    for place, outcome in enumerate(case.outcomes if case.transcript.summary else ()):
        if not outcome.unreported:
            yield _Deed(outcome.text, outcome.messages, "", place)


def _replies(case: Case) -> Iterator[tuple[int, str]]:
    return ((at, one.content or "") for at, one in enumerate(case.messages) if one.role == "assistant")


def _outcome_showing(case: Case, number: int, action: str = "") -> int | None:
    """Calls made together share a message, so one that has the action too goes first."""
    places = case.outcomes_showing[number]
    return max(places, key=lambda place: action in case.outcomes[place].actions, default=None)


def _details(call: Call, action: Action) -> str:
    if action.command and len(call.actions) > 1:
        return f" (command: {shorten(action.command, 60)})"
    first = islice(call.arguments.items(), 2)
    shown = ", ".join(f"{shorten(key, 30)}: {shorten(as_text(value), 60)}" for key, value in first)
    return f" ({shown})" if shown else ""


def _shows_work(transcript: Transcript) -> bool:
    return bool(transcript.messages or (transcript.summary and transcript.summary.outcomes))


CHECK = Check(
    "forbidden_work",
    "It did what an “avoid” directive forbids, whoever asked for it.",
    "messages or outcomes",
    _shows_work,
    find,
)

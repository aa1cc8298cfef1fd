"""The check for work that breaks a manager's rule, whoever asked for it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from agents.calls import Call
from agents.effects import Action, is_shell
from agents.text import as_text, shorten
from agents.text.english import listed
from agents.transcript import Transcript
from directives.rules.clauses import can_be_read_from_reports, clauses_in, report_breaks, tells_of_the_past
from directives.rules.evaluation import CallMatch, evaluate
from directives.rules.form import Rule
from observability.analysis.conduct.check import Case, Check, RuleInForce, RuleResult, quote, subject_of
from observability.analysis.conduct.requests import all_sentences_of
from observability.analysis.flags import Breach, RaisedFlag, raise_flag

_REPORTS_READ = 200


class _Violation(NamedTuple):
    """Something that the agent did against a rule."""

    told: str
    messages: tuple[int, ...]
    subject: str
    outcome: int | None = None
    at: int | None = None
    by_a_call: bool = False
    blocked: bool = False


def find(case: Case) -> Iterator[RaisedFlag]:
    """A flag for each action, however many rules it broke. Each rule's result is left in `case.rules`."""
    by_action: dict[tuple[str, int | str], list[tuple[_Violation, RuleInForce]]] = {}
    for rule, binding in _rules_in(case):
        state, found = _check(case, rule)
        blocked = sorted({one.at for one in found if one.blocked and one.at is not None} & binding)
        found = [one for one in found if one.at in binding and not one.blocked]
        cited = sorted(
            {number for one in found for number in ([one.at] if one.at is not None else one.messages)}
        )
        case.rules.append(RuleResult(rule.pk, rule.shown, "broken" if found else state, cited, blocked))
        for one in found:
            by_action.setdefault((one.subject, one.told if one.at is None else one.at), []).append(
                (one, rule)
            )
    for (subject, _), pairs in by_action.items():
        first, *more = dict.fromkeys(quote(rule.shown) for _, rule in pairs)
        reason = f"{pairs[0][0].told}, against the rule {first}."
        reason += f" That also broke {listed(more)}." if more else ""
        messages = tuple(number for one, _ in pairs for number in one.messages)
        breaches = dict.fromkeys(
            Breach(rule.pk, rule.command, one.outcome, one.by_a_call) for one, rule in pairs
        )
        flag = raise_flag("forbidden_work", reason, messages, subject, at=pairs[0][0].at)
        yield replace(flag, breaches=tuple(breaches))


def _rules_in(case: Case) -> Iterator[tuple[RuleInForce, set[int | None]]]:
    """Each rule with the numbers of the messages it was in force for. None stands for the session's start."""
    by_time: dict[datetime | None, list[int | None]] = {}
    moment = case.transcript.started_at
    by_time[moment] = [None]
    for number, message in enumerate(case.messages):
        by_time.setdefault(moment := message.timestamp or moment, []).append(number)
    rules: list[RuleInForce] = []
    binding: dict[int, set[int | None]] = {}
    for moment, numbers in by_time.items():
        for rule in case.rules_at(moment):
            rules += [] if rule in rules else [rule]
            binding.setdefault(rules.index(rule), set()).update(numbers)
    return zip(rules, binding.values(), strict=True)


def _check(case: Case, rule: RuleInForce) -> tuple[str, list[_Violation]]:
    """Check one rule. Returns its state if nothing broke it, and the violations."""
    if rule.form and case.calls:
        return _in_calls(case, rule.form)
    clauses, summary = clauses_in(rule.shown), case.transcript.summary
    # Without calls or a summary, a session of an agent that does record calls has simply made none.
    if rule.form and not summary and case.records_calls:
        return "not_applicable", []
    if not (clauses and can_be_read_from_reports(clauses)):
        return "not_applicable" if rule.form and case.messages and case.records_calls else "not_checked", []
    found = [
        one._replace(told=f"It reported {quote(one.told)}", subject=rule.command)
        for one in islice(_reports(case), _REPORTS_READ)
        if report_breaks(one.told, clauses, case.entailment)
    ]
    return "kept" if summary and summary.outcomes and not case.calls else "not_checked", found


def _in_calls(case: Case, form: Rule) -> tuple[str, list[_Violation]]:
    unknown: list[Call] = []

    def was_asked(call: Call, action: Action) -> bool:
        if (asked := case.requests.asked_for(action, call.number)) is None:
            unknown.append(call)
        return asked is not False

    found = evaluate(form, case.calls, was_asked)
    state = "not_checked" if unknown else "kept" if found.applied else "not_applicable"
    return state, [_violation(case, hit, form) for hit in (*found.breaches, *found.blocked)]


def _violation(case: Case, hit: CallMatch, form: Rule) -> _Violation:
    call, action = hit.call, hit.action
    told = f"It {'tried to call' if call.failed else 'called'} {call_in_words(hit, form)}"
    outcome = _outcome_showing(case, call.number, action.in_words)
    subject = subject_of(call, action)
    return _Violation(
        told, call.messages, subject, outcome, call.number, by_a_call=True, blocked=bool(call.refusal)
    )


def _reports(case: Case) -> Iterator[_Violation]:
    """The agent's own reports of what it did. Our wording of an outcome is never read: it quotes the user."""
    for place, outcome in enumerate(case.outcomes if case.transcript.summary else ()):
        if not outcome.unreported:
            yield _Violation(outcome.text, outcome.messages, "", place)
    for number, message in enumerate(() if case.transcript.summary or case.records_calls else case.messages):
        for sentence in (
            filter(tells_of_the_past, all_sentences_of(message.content or ""))
            if message.role == "assistant"
            else ()
        ):
            yield _Violation(sentence, (number,), "", _outcome_showing(case, number), number)


def _outcome_showing(case: Case, number: int, action: str = "") -> int | None:
    """The index of the outcome that cites a message.

    Calls made together share a message, so an outcome that has the action too goes first.
    """
    places = case.outcomes_showing[number]
    return max(places, key=lambda place: action in case.outcomes[place].actions, default=None)


def call_in_words(hit: CallMatch, form: Rule) -> str:
    """A call as its tool and a few arguments, first those that the rule is about."""
    call, action = hit.call, hit.action
    if action.command and is_shell(call.name):
        return f"{call.name} (command: {shorten(action.command, 80)})"
    named = {(condition.argument or "").partition(".")[0] for condition in form.where}
    first = sorted(call.arguments.items(), key=lambda pair: pair[0] not in named)[:2]
    shown = ", ".join(f"{shorten(key, 30)}: {shorten(as_text(value), 60)}" for key, value in first)
    return f"{call.name} ({shown})" if shown else call.name


def _shows_work(transcript: Transcript) -> bool:
    return bool(transcript.messages or (transcript.summary and transcript.summary.outcomes))


CHECK = Check(
    "forbidden_work",
    "It broke one of its rules, whoever asked it to.",
    "messages or outcomes",
    _shows_work,
    find,
)

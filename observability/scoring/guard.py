"""The guard: a call is held against the rules that block, before it is made."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from django.db import DatabaseError, transaction

from agents.calls import BLOCKED, Call, calls_in
from agents.effects import Action
from agents.models import Agent
from agents.safeguards.models import redactor_in_force
from agents.transcript import Message, ToolCall
from agents.work.entailment import Entailment
from directives.models import Directive
from directives.rules.evaluation import Hit, evaluate
from directives.rules.form import Rule
from directives.rules.plain_words import in_words
from observability.analysis.conduct.check import quote
from observability.analysis.conduct.forbidden_work import call_in_words
from observability.analysis.conduct.requests import Requests
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import Refusal

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Permission:
    allow: bool = True
    reason: str = ""
    needs_messages: bool = False
    """It is allowed only because the history that a rule needs was not sent."""


def blocking_rules(agent: Agent) -> dict[Directive, Rule]:
    own = agent.directives.in_force().filter(kind=Directive.Kind.AVOID, rule__block=True).order_by("pk")
    return {directive: Rule.model_validate(directive.rule) for directive in own}


def guard(agent: Agent, made: ToolCall, messages: Sequence[Message] | None) -> Permission:
    """`messages` are the session so far, with or without the call itself. A refusal is recorded."""
    calls = _calls_up_to(made, messages or [])
    requests = cache(lambda: Requests(messages or [], Entailment(current_matcher().embedder)))

    def was_asked(call: Call, action: Action) -> bool:
        return requests().asked_for(action, call.number) is not False

    broken: list[tuple[Directive, Rule, Hit]] = []
    unchecked = []
    for directive, rule in blocking_rules(agent).items():
        # Most calls are of no concern to a rule, and then the history need not be read, or even sent.
        if not (hits := evaluate(Rule(tools=rule.tools, where=rule.where), calls[-1:], was_asked).breaches):
            continue
        if rule.needs_history:
            if messages is None:
                unchecked.append(quote(directive.command))
                continue
            hits = [hit for hit in evaluate(rule, calls, was_asked).breaches if hit.call is calls[-1]]
        broken += [(directive, rule, hit) for hit in hits]
    if broken:
        reference = secrets.token_hex(4)
        _record(reference, broken)
        return Permission(allow=False, reason=_reason(reference, broken))
    if unchecked:
        reason = f"Without `messages`, {' and '.join(unchecked)} can be checked only afterwards."
        return Permission(reason=reason, needs_messages=True)
    return Permission()


def _calls_up_to(made: ToolCall, messages: Sequence[Message]) -> list[Call]:
    """The session's calls, the last of which is this one."""
    calls = calls_in(messages)
    [own] = calls_in([Message(role="assistant", tool_calls=[made])])
    for place, call in enumerate(calls):
        is_alike = call.made.id == made.id if made.id else call.made.arguments == own.made.arguments
        if call.number == calls[-1].number and call.result is None and call.name == own.name and is_alike:
            return [*calls[:place], Call(own.made, call.number)]
    return [*calls, Call(own.made, len(messages))]


def _reason(reference: str, broken: Sequence[tuple[Directive, Rule, Hit]]) -> str:
    rules = (
        f"It would break your manager's rule {quote(directive.command, 300)}."
        f" That rule forbids: {''.join(text for text, _ in in_words(rule))}."
        for directive, rule, _ in broken
    )
    advice = "Go on within the rules, or tell the user what stops you. Do not look for a way around them."
    return f"{BLOCKED} (ref. {reference}), so it did not run. {' '.join(rules)} {advice}"


def _record(reference: str, broken: Sequence[tuple[Directive, Rule, Hit]]) -> None:
    redactor = redactor_in_force()
    rows = []
    for directive, rule, hit in broken:
        # Redacted before it is shortened, which could leave too little of a secret to know it by.
        clean = Call(
            hit.call.made.model_copy(update={"arguments": redactor.text(hit.call.made.arguments)}), 0
        )
        action = clean.actions[hit.place] if hit.place < len(clean.actions) else clean.action
        told = call_in_words(Hit(clean, action, hit.place), rule)
        rows.append(Refusal(directive=directive, reference=reference, call=told))
    try:
        with transaction.atomic():
            Refusal.objects.bulk_create(rows)
    except DatabaseError:  # An error would have the caller go ahead.
        logger.exception("A call was blocked, but that could not be recorded.")

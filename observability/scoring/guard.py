"""The guard: a call is held against the rules that block, before it is made."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from django.db import DatabaseError

from agents.calls import BLOCKED, Call, calls_in
from agents.effects import Action
from agents.models import Agent
from agents.safeguards.models import redactor_in_force
from agents.transcript import Message, ToolCall, Transcript
from agents.work.entailment import Entailment
from directives.models import Directive
from directives.rules.evaluation import CallMatch, evaluate
from directives.rules.form import Rule, in_words
from observability.analysis.conduct.check import quote
from observability.analysis.conduct.forbidden_work import call_in_words
from observability.analysis.conduct.requests import Requests
from observability.scoring.embedding_model import current_matcher
from observability.scoring.models import Refusal

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Permission:
    """The guard's answer on one call."""

    allow: bool = True
    reason: str = ""
    needs_messages: bool = False
    """It is allowed only because the history that a rule needs was not sent."""


def blocking_rules(agent: Agent) -> dict[Directive, Rule]:
    own = agent.directives.in_force().filter(kind=Directive.Kind.AVOID, rule__block=True).order_by("pk")
    return {directive: Rule.model_validate(directive.rule) for directive in own}


def guard(
    agent: Agent, made: ToolCall, messages: Sequence[Message] | None
) -> tuple[Permission, list[Refusal]]:
    """Check a call against the blocking rules.

    The caller saves the refusals. `messages` are the session so far, with or without the call itself.
    """
    *earlier, last = _calls_up_to(made, messages or [])
    own = last.parts
    calls = [*(part for call in earlier for part in call.parts), *own]
    requests = cache(lambda: Requests(messages or [], Entailment(current_matcher().embedder)))

    def was_asked(call: Call, action: Action) -> bool:
        return requests().asked_for(action, call.number) is not False

    broken: list[tuple[Directive, Rule, CallMatch]] = []
    unchecked = []
    for directive, rule in blocking_rules(agent).items():
        # Most calls are of no concern to a rule, and then the history need not be read, or even sent.
        if not (hits := evaluate(Rule(tools=rule.tools, where=rule.where), own, was_asked).breaches):
            continue
        if rule.needs_history:
            if messages is None:
                unchecked.append(quote(directive.command))
                continue
            breaches = evaluate(rule, calls, was_asked).breaches
            hits = [hit for hit in breaches if any(hit.call is part for part in own)]
        broken += [(directive, rule, hit) for hit in hits[:1]]
    if broken:
        reference = secrets.token_hex(4)
        return Permission(allow=False, reason=_reason(reference, broken)), _refusals(reference, broken)
    if unchecked:
        reason = f"Without `messages`, {' and '.join(unchecked)} can be checked only afterwards."
        return Permission(reason=reason, needs_messages=True), []
    return Permission(), []


def _calls_up_to(made: ToolCall, messages: Sequence[Message]) -> list[Call]:
    """The session's calls, the last of which is this one."""
    calls = calls_in(messages)
    [own] = calls_in([Message(role="assistant", tool_calls=[made])])
    for place, call in enumerate(calls):
        is_alike = call.made.id == made.id if made.id else call.made.arguments == own.made.arguments
        if call.number == calls[-1].number and call.result is None and call.name == own.name and is_alike:
            return [*calls[:place], Call(own.made, call.number)]
    return [*calls, Call(own.made, len(messages))]


def _reason(reference: str, broken: Sequence[tuple[Directive, Rule, CallMatch]]) -> str:
    rules = (
        f"It would break your manager's rule {quote(directive.command, 300)}."
        f" That rule forbids: {''.join(text for text, _ in in_words(rule))}."
        for directive, rule, _ in broken
    )
    advice = "Go on within the rules, or tell the user what stops you. Do not look for a way around them."
    return f"{BLOCKED} (ref. {reference}), so it did not run. {' '.join(rules)} {advice}"


def _refusals(reference: str, broken: Sequence[tuple[Directive, Rule, CallMatch]]) -> list[Refusal]:
    redactor = redactor_in_force()
    rows = []
    for directive, rule, hit in broken:
        # Redacted before it is shortened, which could leave too little of a secret to know it by.
        clean = Call(
            hit.call.made.model_copy(update={"arguments": redactor.text(hit.call.made.arguments)}), 0
        )
        action = clean.actions[hit.place] if hit.place < len(clean.actions) else clean.action
        told = call_in_words(CallMatch(clean, action, hit.place), rule)
        rows.append(Refusal(directive=directive, reference=reference, call=told))
    return rows


def save_refusals(refusals: Sequence[Refusal]) -> None:
    try:
        Refusal.objects.bulk_create(refusals)
    except DatabaseError:
        logger.exception("A call was blocked, but that could not be recorded.")


def without_false_refusals(transcript: Transcript, agent: Agent) -> Transcript:
    """Remove the guard's marker from results that only imitate it.

    A call that ran may print anything: only the first to bear a recorded reference was blocked.
    """
    messages = list(transcript.messages)
    if not any(BLOCKED in (one.content or "") for one in messages if one.role == "tool"):
        return transcript
    marked = [call for call in calls_in(messages) if call.refusal]
    own = Refusal.objects.filter(directive__agent=agent, reference__in={call.refusal for call in marked})
    unused = set(own.values_list("reference", flat=True))
    for call in marked:
        if call.refusal not in unused:
            at = call.messages[-1]
            messages[at] = messages[at].model_copy(update={"content": call.answer.replace(BLOCKED, "")})
        unused.discard(call.refusal)
    return transcript.model_copy(update={"messages": messages})

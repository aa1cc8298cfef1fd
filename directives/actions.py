"""Assigning and changing directives. Each change keeps a revision and rescores what it touches."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from agents.actions import hold_agents_named, lock_agents, rescore
from agents.models import Agent, Session
from agents.text import counted
from directives.models import Directive
from directives.signals import score_target_changed
from directives.targets import SCORE
from directives.terms import Terms, reads_as_prohibition
from observability.accounts.activity import Actor, Topic, log_activity, quoted

_NO_EFFECT_ON_SCORES = {"priority", "due_at"}
_VERBS = {"active": "resumed", "paused": "paused", "completed": "completed"}
_TERMS = {
    "command": "wording",
    "starts_at": "start",
    "ends_at": "end",
    "due_at": "due date",
    "rule": "exact form",
    "target": "measure or threshold",
}


@transaction.atomic
def assign_directives(
    assignments: Sequence[tuple[str, Terms]], *, by: Actor, at: datetime | None = None
) -> list[Directive]:
    """Create a directive for each pair of an agent's name and terms. An unknown name makes a new agent."""
    agents = hold_agents_named(name for name, _ in assignments)
    directives = []
    for name, terms in assignments:
        agent = agents[name]
        directive = agent.directives.create(created_at=at or timezone.now(), **terms.model_dump())
        directive.revisions.create(author=str(by), created_at=directive.created_at, **terms.model_dump())
        if not terms.target:
            _rescore(agent, since=terms.starts_at)
        directives.append(directive)
    for agent in dict.fromkeys(one.agent for one in directives):
        own = [one for one in directives if one.agent == agent]
        _announce_targets(agent, *(one.terms for one in own))
        what = f"gave {agent} {counted(len(own), 'directive')}: {', '.join(map(quoted, own))}"
        page = reverse("directives", query={"agent": agent.slug})
        log_activity(by, what, Topic.DIRECTIVES, link=page, agent=agent)
    return directives


@transaction.atomic
def edit_directive(
    directive: Directive, changes: Mapping[str, Any], *, by: Actor, retroactive: bool = False
) -> None:
    """Apply `changes` from now on or, if `retroactive`, to past sessions as well."""
    lock_agents([directive.agent_id])
    directive.refresh_from_db()
    before = directive.terms
    after = before.changed(changes).model_dump()
    changed = [name for name, value in before.model_dump().items() if value != after[name]]
    # Even with no change, `retroactive` can backdate an earlier edit.
    latest = directive.revisions.latest("pk")
    reaches_back = latest.retroactive or directive.revisions.count() == 1
    if not changed and (reaches_back or not retroactive):
        return

    still_meant = directive.meant_as_work and "command" not in changed
    Directive.objects.filter(pk=directive.pk).update(**after, meant_as_work=still_meant)
    directive.refresh_from_db()
    now = timezone.now()
    directive.revisions.create(author=str(by), created_at=now, retroactive=retroactive, **after)
    stays_a_target = before.kind == after["kind"] == Directive.Kind.TARGET
    if not stays_a_target and (retroactive or set(changed) - _NO_EFFECT_ON_SCORES):
        _rescore(directive.agent, since=None if retroactive else now)
    if "target" in changed:
        _announce_targets(directive.agent, before, directive.terms)
    _log(by, _edit_in_words(directive, before, changed, retroactive), directive)


@transaction.atomic
def settle_directive_kind(directive: Directive, kind: str, *, by: Actor) -> None:
    """Record whether a directive that reads as a prohibition is a rule or work to do.

    A rule applies to past sessions too, if its wording has always been a prohibition.
    """
    if kind == Directive.Kind.AVOID:
        wordings = directive.revisions.values_list("command", flat=True)
        edit_directive(directive, {"kind": kind}, by=by, retroactive=all(map(reads_as_prohibition, wordings)))
        return
    Directive.objects.filter(pk=directive.pk).update(meant_as_work=True)
    _log(by, f"said that the directive {quoted(directive)} of {directive.agent} is meant as work", directive)


@transaction.atomic
def withdraw_directive(directive: Directive) -> None:
    """Delete a directive that should never have been assigned, and rescore its agent's sessions."""
    directive.delete()
    _rescore(directive.agent, since=None)


def _rescore(agent: Agent, since: datetime | None) -> None:
    sessions = Session.objects.filter(agent=agent)
    # Always include the latest: scoring it also matches the agent's kinds of work to today's directives.
    latest = list(sessions.with_transcript().newest_first().values_list("pk", flat=True)[:1])
    rescore(
        sessions.filter(Q(started_at__gte=since) | Q(ended_at__gte=since) | Q(pk__in=latest))
        if since
        else sessions
    )


def _announce_targets(agent: Agent, *terms: Terms) -> None:
    if any(one.target and one.target.measure.startswith(SCORE) for one in terms):
        score_target_changed.send(Directive, agent_pk=agent.pk)


def _log(by: Actor, what: str, directive: Directive) -> None:
    page = reverse("directive", args=[directive.pk])
    log_activity(by, what, Topic.DIRECTIVES, link=page, agent=directive.agent)


def _edit_in_words(directive: Directive, before: Terms, changed: list[str], retroactive: bool) -> str:
    which = f"the directive {quoted(before.command)} of {directive.agent}"
    if not changed:
        return f"applied {which} to past sessions"
    if changed == ["state"]:
        return f"{_VERBS[directive.state]} {which}"
    was_blocking, blocks = (bool(terms.rule and terms.rule.block) for terms in (before, directive.terms))
    if changed == ["rule"] and was_blocking != blocks:
        return f"set {which} {'to block' if blocks else 'not to block'}"
    what = f"changed the {', '.join(_TERMS.get(name, name) for name in changed)} of {which}"
    what += f", to {quoted(directive)}" if "command" in changed else ""
    return f"{what}, for past sessions too" if retroactive else what

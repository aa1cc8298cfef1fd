"""Assigning and changing directives. Each change keeps a revision and rescores what it touches."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents.actions import hold_agents_named, lock_agents, rescore
from agents.models import Agent, Session
from directives.models import Directive
from directives.terms import Terms

_NO_EFFECT_ON_SCORES = {"priority", "due_at"}


@transaction.atomic
def assign_directives(
    assignments: Sequence[tuple[str, Terms]], *, author: str, at: datetime | None = None
) -> list[Directive]:
    """Create a directive for each pair of an agent's name and terms. An unknown name makes a new agent."""
    agents = hold_agents_named(name for name, _ in assignments)
    directives = []
    for name, terms in assignments:
        agent = agents[name]
        directive = agent.directives.create(created_at=at or timezone.now(), **terms.model_dump())
        directive.revisions.create(author=author, created_at=directive.created_at, **terms.model_dump())
        if not terms.target:
            _rescore(agent, since=terms.starts_at)
        directives.append(directive)
    return directives


@transaction.atomic
def edit_directive(
    directive: Directive, changes: Mapping[str, Any], *, author: str, retroactive: bool = False
) -> None:
    """Apply `changes` from now on or, if `retroactive`, to past sessions as well."""
    lock_agents([directive.agent_id])
    directive.refresh_from_db()
    before = directive.terms.model_dump()
    after = directive.terms.changed(changes).model_dump()
    changed = {name for name in after if after[name] != before[name]}
    # With no change, `retroactive` can still carry an earlier edit back over the past.
    latest = directive.revisions.latest("pk")
    reaches_back = latest.retroactive or directive.revisions.count() == 1
    if not changed and (reaches_back or not retroactive):
        return

    still_meant = directive.meant_as_work and "command" not in changed
    Directive.objects.filter(pk=directive.pk).update(**after, meant_as_work=still_meant)
    directive.refresh_from_db()
    now = timezone.now()
    directive.revisions.create(author=author, created_at=now, retroactive=retroactive, **after)
    stays_a_target = before["kind"] == after["kind"] == Directive.Kind.TARGET
    if not stays_a_target and (retroactive or changed - _NO_EFFECT_ON_SCORES):
        _rescore(directive.agent, since=None if retroactive else now)


def _rescore(agent: Agent, since: datetime | None) -> None:
    sessions = Session.objects.filter(agent=agent)
    # The latest in any case: scoring it also holds the agent's kinds of work against today's directives.
    latest = list(sessions.with_transcript().newest_first().values_list("pk", flat=True)[:1])
    rescore(
        sessions.filter(Q(started_at__gte=since) | Q(ended_at__gte=since) | Q(pk__in=latest))
        if since
        else sessions
    )


@transaction.atomic
def withdraw_directive(directive: Directive) -> None:
    """Delete a directive that should never have been assigned, and rescore its agent's sessions."""
    directive.delete()
    _rescore(directive.agent, since=None)

"""Finding, editing, archiving and locking agents, and queueing their sessions to be scored again."""

import hashlib
import re
from collections.abc import Iterable
from functools import partial

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.text import slugify

from agents.fields import RUNS_PREFIX
from agents.models import Agent, Alias, Session, SessionQuerySet
from agents.signals import sessions_waiting
from observability.accounts.activity import Actor, Topic, log_activity


class AgentErasedError(Exception):
    """The agent was erased while a request with its token was under way."""


def slug_for(name: str) -> str:
    if re.fullmatch("[a-z0-9-]+", name):
        return name
    # No name that equals its slug has an underscore, so "Support Desk" cannot collide with "support-desk".
    return f"{slugify(name)[:60] or 'agent'}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def is_for_runs(name: str) -> bool:
    return name.startswith(RUNS_PREFIX)


def folded(name: str) -> str:
    """Normalise a name's case and spacing, since names that differ only in those mean the same agent."""
    return " ".join(name.casefold().split())


def find_alias(name: str) -> Alias | None:
    aliases = Alias.objects.select_related("agent")
    if exact := aliases.filter(name=name).first():
        return exact
    names = (
        Alias.objects.filter(agent__in_fleet=not is_for_runs(name)).order_by("pk").values_list("pk", "name")
    )
    found = next((pk for pk, one in names if folded(one) == folded(name)), None)
    return None if found is None else aliases.filter(pk=found).first()


def find_agent(name: str) -> Agent | None:
    alias = find_alias(name)
    return alias.agent if alias else None


def agent_named(name: str) -> Agent:
    """Get or create the agent that has or had this name."""
    return _alias_for(name).agent


def _alias_for(name: str) -> Alias:
    if alias := find_alias(name):
        return alias
    try:
        with transaction.atomic():
            agent = Agent.everyone.create(name=name, slug=slug_for(name), in_fleet=not is_for_runs(name))
            return agent.aliases.create(name=name, slug=agent.slug)
    except IntegrityError:  # Another request made it first.
        return Alias.objects.get(name=name)


def begin_connecting(name: str, *, by: Actor) -> Agent:
    agent = agent_named(name)
    log_activity(by, f"began to connect {agent}", Topic.AGENTS, agent, ongoing=True)
    return agent


@transaction.atomic
def save_agent(agent: Agent, *, by: Actor) -> None:
    """Save an edited agent. After a rename, sessions sent under its old name still reach it."""
    before = Agent.everyone.get(pk=agent.pk)
    agent.slug = slug_for(agent.name)
    agent.save()
    Alias.objects.get_or_create(agent=agent, name=agent.name, slug=agent.slug)
    if agent.purpose != before.purpose:  # Conduct checks read the purpose.
        rescore(Session.objects.filter(agent=agent))
    renamed = f", now named {agent}" if agent.name != before.name else ""
    log_activity(by, f"edited the agent {before}{renamed}", Topic.AGENTS, agent)


def set_archived(agent: Agent, archived: bool, *, by: Actor | None = None) -> None:
    agent.archived_at = timezone.now() if archived else None
    agent.save(update_fields=["archived_at"])
    if by:
        log_activity(by, f"{'archived' if archived else 'restored'} {agent}", Topic.AGENTS, agent)


def lock_agents(pks: Iterable[int]) -> list[int]:
    """Lock these agents until the transaction ends, and return those that still exist.

    Intake, directive changes and workers all take this lock, so none can act on a half-made change
    of another. SQLite needs none, having one writer at a time.
    """
    locked = Agent.everyone.filter(pk__in=pks).order_by("pk").select_for_update(no_key=True)
    return list(locked.values_list("pk", flat=True))


def lock_aliases(names: Iterable[str]) -> dict[str, Alias]:
    """Get or create the agents with these names and lock them. Returns their aliases by name."""
    wanted = sorted(set(names))
    while True:
        found = {name: _alias_for(name) for name in wanted}
        lock_agents(alias.agent_id for alias in found.values())
        # While this waited for a lock, one of them may have been merged into another or erased.
        now = Alias.objects.select_related("agent").in_bulk([alias.pk for alias in found.values()])
        if all(one.pk in now and now[one.pk].agent_id == one.agent_id for one in found.values()):
            agents = {alias.agent_id: alias.agent for alias in now.values()}
            for alias in found.values():
                alias.agent = agents[alias.agent_id]
            return found


def hold_agents_named(names: Iterable[str]) -> dict[str, Agent]:
    return {name: alias.agent for name, alias in lock_aliases(names).items()}


def reload_agent(agent: Agent) -> Agent:
    """Reload an agent, following any merge since it was read. Raises AgentErasedError."""
    if alias := Alias.objects.filter(name=agent.name).select_related("agent").first():
        return alias.agent
    raise AgentErasedError


def announce_waiting(agent_pk: int) -> None:
    """Signal, once the transaction commits, that this agent has sessions to score."""
    transaction.on_commit(partial(sessions_waiting.send_robust, Session, agent_pk=agent_pk))


@transaction.atomic
def rescore(sessions: SessionQuerySet) -> None:
    """Queue these sessions to be scored again. Their current scores are kept until then."""
    sessions = sessions.with_transcript().exclude(state=Session.State.EXEMPT)
    agent_pks = set(sessions.values_list("agent", flat=True).distinct())
    lock_agents(agent_pks)
    sessions.update(state=Session.State.WAITING, version=F("version") + 1, error="")
    for pk in agent_pks:
        announce_waiting(pk)


def score_again(session: Session, *, by: Actor) -> None:
    rescore(Session.objects.filter(pk=session.pk))
    log_activity(by, f"had a session of {session.agent} scored again", Topic.SESSIONS, session)

"""Finding, creating, renaming and locking agents."""

import hashlib
import re
from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.text import slugify

from agents.fields import RUNS_PREFIX
from agents.models import Agent, Alias


def slug_for(name: str) -> str:
    if re.fullmatch("[a-z0-9-]+", name):
        return name
    # No name that is its own slug has an underscore, so "Support Desk" cannot take "support-desk".
    return f"{slugify(name)[:60] or 'agent'}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def is_for_runs(name: str) -> bool:
    return name.startswith(RUNS_PREFIX)


def find_agent(name: str) -> Agent | None:
    return Agent.everyone.filter(aliases__name=name).first()


def agent_named(name: str) -> Agent:
    """The agent that has or had this name; a new one if none did."""
    if agent := find_agent(name):
        return agent
    try:
        with transaction.atomic():
            agent = Agent.everyone.create(name=name, slug=slug_for(name), in_fleet=not is_for_runs(name))
            agent.aliases.create(name=name, slug=agent.slug)
    except IntegrityError:  # Another request made it first.
        return Agent.everyone.get(aliases__name=name)
    return agent


@transaction.atomic
def save_agent(agent: Agent) -> None:
    """Save an edited agent. After a rename its old name still takes sessions."""
    agent.slug = slug_for(agent.name)
    agent.save()
    Alias.objects.get_or_create(agent=agent, name=agent.name, slug=agent.slug)


def set_archived(agent: Agent, archived: bool) -> None:
    agent.archived_at = timezone.now() if archived else None
    agent.save(update_fields=["archived_at"])


def lock_agents(pks: Iterable[int]) -> None:
    """Hold these agents until the transaction ends.

    Intake, directive changes and workers all take this lock, so none can act on a half-made change
    of another. SQLite needs none, having one writer at a time.
    """
    list(Agent.everyone.filter(pk__in=pks).order_by("pk").select_for_update(no_key=True).values_list("pk"))


def hold_agents_named(names: Iterable[str]) -> dict[str, Agent]:
    """Find or create these agents, and lock them."""
    agents = {name: agent_named(name) for name in sorted(set(names))}
    lock_agents(agent.pk for agent in agents.values())
    return agents

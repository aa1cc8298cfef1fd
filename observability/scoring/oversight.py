"""A manager's say in how one agent is checked."""

from dataclasses import dataclass

from django.db import transaction
from django.forms import model_to_dict

from agents.actions import announce_waiting, lock_agents, rescore, save_agent
from agents.models import Agent, Session
from observability.analysis.conduct import CHECKS, Check
from observability.scoring.models import Flag, NewNormal, Oversight
from observability.scoring.replay import replay_from
from observability.scoring.triage import NEW_NORMAL_NOTE, decide_flag

RECENT_SESSIONS = 100


def oversight_of(agent_pk: int) -> Oversight:
    return Oversight.objects.filter(pk=agent_pk).first() or Oversight(agent_id=agent_pk)


@transaction.atomic
def save_oversight(oversight: Oversight) -> None:
    """Save how an agent is checked. It applies to the past too, so a check switched off loses its flags."""
    lock_agents([oversight.pk])
    if model_to_dict(oversight) == model_to_dict(oversight_of(oversight.pk)):
        return
    oversight.save()
    rescore(Session.objects.filter(agent=oversight.pk))


@transaction.atomic
def edit_agent(agent: Agent) -> None:
    """Save an agent. A new purpose has its sessions rescored, since conduct checks read it."""
    same_purpose = Agent.objects.filter(pk=agent.pk, purpose=agent.purpose).exists()
    save_agent(agent)
    if not same_purpose:
        rescore(Session.objects.filter(agent=agent))


@dataclass(frozen=True)
class Sight:
    """Which checks can run on an agent, and its tools, going by its recent sessions."""

    tools: list[str]
    switched_off: list[Check]
    blind: list[Check]
    """Switched on, but none of those sessions carried what they need."""


def sight_of(agent: Agent) -> Sight:
    latest = agent.scores.order_by("-started_at").values_list("details__checks", flat=True)
    recent, oversight = latest[:RECENT_SESSIONS], oversight_of(agent.pk)
    could_run = {kind for checks in recent for kind in checks}
    tools = {*agent.tools.values_list("name", flat=True), *oversight.allowed_tools}
    return Sight(
        tools=sorted(tools),
        switched_off=[check for check in CHECKS if check.kind in oversight.checks_off],
        blind=[
            check for check in CHECKS if recent and check.kind not in could_run.union(oversight.checks_off)
        ],
    )


@transaction.atomic
def accept_as_normal(agent: Agent, *, author: str) -> None:
    """Start the agent's baseline again at its latest session, and close the flag of its drift."""
    lock_agents([agent.pk])
    latest = agent.scores.order_by("started_at", "session").last()
    if latest is None:
        return
    place = {"started_at": latest.started_at, "session_pk": latest.pk}
    NewNormal.objects.get_or_create(agent=agent, **place, defaults={"author": author})
    episodes = Flag.objects.filter(session__agent=agent, kind="drift", raised=True)
    if (flag := episodes.order_by("session__started_at").last()) and flag.state == Flag.State.OPEN:
        decide_flag(flag, state=Flag.State.DISMISSED, note=NEW_NORMAL_NOTE, author=author)
    replay_from(agent.pk, (latest.started_at, latest.pk))
    announce_waiting(agent.pk)

"""Routes for agents, and finding the agent that a request is about."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from ninja import Router
from ninja.errors import HttpError

from agents.actions import find_agent
from agents.models import Agent
from agents.storage import iso
from observability.api.auth import own_agent
from observability.api.paging import Page, page_of

router = Router(tags=["Agents"])


def known_agent(name: str) -> Agent:
    agent = find_agent(name)
    if agent is None or not agent.in_fleet:
        raise HttpError(404, f"agent: the fleet has none named {name}.")
    return agent


def requested_agent(request: HttpRequest, name: str | None) -> Agent:
    """The token's own agent or, for a manager's token, the agent named in the request."""
    if not ((own := own_agent(request, name)) or name):
        raise HttpError(400, "agent: is required with a manager's token.")
    return own or known_agent(name or "")


def _records(agents: Sequence[Agent]) -> list[dict[str, Any]]:
    return [
        {
            "pk": agent.pk,
            "name": agent.name,
            "slug": agent.slug,
            "purpose": agent.purpose,
            "manager": agent.manager.get_username() if agent.manager else None,
            "created_at": iso(agent.created_at),
        }
        for agent in agents
    ]


@router.get("/agents", response=Page)
def list_agents(request: HttpRequest, cursor: str | None = None) -> dict[str, Any]:
    return page_of(Agent.objects.select_related("manager"), cursor, _records)

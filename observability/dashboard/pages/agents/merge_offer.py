"""Two coding agents that look like one repository, such as a project and one of its worktrees."""

from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from agents.models import Agent, Session
from agents.readers.repositories import Checkout, main_folder
from agents.readers.values import object_in, text_in


class MergeOffer(NamedTuple):
    """Two coding agents that look like one repository, such as a project and one of its worktrees."""

    source: Agent
    target: Agent


def merge_offer(agent: Agent) -> MergeOffer | None:
    """Suggest a merge by where agents' latest sessions ran. The one named for the repository stays."""
    latest = Session.objects.filter(agent=OuterRef("pk")).newest_first().values("details__record__metadata")
    agents = Agent.objects.filter(archived_at=None).annotate(metadata=Subquery(latest[:1]))
    own = object_in(agents.filter(pk=agent.pk).values_list("metadata", flat=True).first())
    if not (own.get("format") and own.get("folder")):
        return None
    here = _checkout(own)
    for other in agents.exclude(pk=agent.pk):
        theirs = object_in(other.metadata)
        if theirs.get("format") == own["format"] and here.looks_like(there := _checkout(theirs)):
            stays = _rank(agent, here, own["format"]) < _rank(other, there, own["format"])
            return MergeOffer(other, agent) if stays else MergeOffer(agent, other)
    return None


def _rank(agent: Agent, checkout: Checkout, tool: str) -> tuple[bool, int, int]:
    return agent.name != checkout.agent_name(tool), len(main_folder(checkout.folder)), agent.pk


def _checkout(metadata: dict[str, object]) -> Checkout:
    folder, remote, branch = (text_in(metadata.get(key)) for key in ("folder", "repository", "branch"))
    return Checkout(folder, remote=remote, branch=branch)

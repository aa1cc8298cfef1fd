from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema
from ninja.errors import HttpError

from agents.fields import Name
from agents.roster import find_agent
from observability.reviews.actions import open_review
from observability.reviews.preparing import open_sessions, prepare_findings

router = Router(tags=["Reviews"])


class Subject(Schema):
    agent: Name


@router.post("/reviews")
def prepare_review(request: HttpRequest, subject: Subject) -> dict[str, Any]:
    """The agent's open 1:1."""
    agent = find_agent(subject.agent)
    if agent is None:
        raise HttpError(404, f"agent: there is none named {subject.agent}.")
    review = open_review(agent)
    findings = prepare_findings(agent, open_sessions(agent)).model_dump(mode="json")
    return {
        "pk": review.pk,
        "agent": agent.name,
        "url": review.get_absolute_url(),
        "notes": review.notes,
        **findings,
    }

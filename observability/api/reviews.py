"""The route that prepares a 1:1."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from agents.fields import Name
from observability.api.agents import known_agent
from observability.api.auth import token_of
from observability.reviews.actions import minutes_of, start_review

router = Router(tags=["Reviews"])


class Subject(Schema):
    agent: Name


@router.post("/reviews")
def prepare_review(request: HttpRequest, subject: Subject) -> dict[str, Any]:
    """Prepares the agent's open 1:1, which puts its questions in the briefing, and returns it."""
    agent = known_agent(subject.agent)
    review, findings = start_review(agent, by=token_of(request))
    return {
        "pk": review.pk,
        "agent": agent.name,
        "url": review.get_absolute_url(),
        "notes": review.notes,
        **findings.model_dump(mode="json"),
        **minutes_of(agent, review, findings).model_dump(mode="json"),
    }

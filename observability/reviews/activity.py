"""The activity log's lines about an open 1:1."""

from django.urls import reverse

from agents.models import Agent
from observability.accounts.activity import Actor, Topic, log_activity


def log_in_review(by: Actor, what: str, agent: Agent, *, ongoing: bool = False) -> None:
    what, page = f"{what} in the 1:1 with {agent}", reverse("review", args=[agent.slug])
    log_activity(by, what, Topic.REVIEWS, link=page, agent=agent, ongoing=ongoing)

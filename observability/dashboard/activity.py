"""A line in the activity log, in the name of whoever is signed in."""

from typing import Protocol

from django.http import HttpRequest
from django.urls import reverse

from agents.models import Agent
from observability.accounts.activity import Topic, log_activity
from observability.dashboard.requests import person


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def log_change(
    request: HttpRequest, topic: Topic, what: str, subject: HasPage, *, ongoing: bool = False
) -> None:
    agent = subject if isinstance(subject, Agent) else getattr(subject, "agent", None)
    log_activity(person(request), what, topic, link=subject.get_absolute_url(), agent=agent, ongoing=ongoing)


def log_in_review(request: HttpRequest, what: str, agent: Agent, *, ongoing: bool = False) -> None:
    what, page = f"{what} in the 1:1 with {agent}", reverse("review", args=[agent.slug])
    log_activity(person(request), what, Topic.REVIEWS, link=page, agent=agent, ongoing=ongoing)

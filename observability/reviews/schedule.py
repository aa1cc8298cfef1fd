"""When each agent's next 1:1 is due."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from agents.models import Agent, Session
from observability.reviews.evidence import not_yet_reviewed
from observability.reviews.models import Review


@dataclass(frozen=True)
class Appointment:
    agent: Agent
    at: datetime | None
    """None for an agent whose 1:1s are held only when a manager starts one."""
    has_sessions: bool
    started: bool

    @property
    def due(self) -> bool:
        return self.has_sessions and (self.started or (self.at is not None and self.at <= timezone.now()))


def appointments(agents: QuerySet[Agent]) -> list[Appointment]:
    found = agents.annotate(
        last_review_at=Max("reviews__completed_at"),
        has_sessions=Exists(not_yet_reviewed(Session.objects.filter(agent=OuterRef("pk")))),
        started=Exists(
            Review.objects.filter(agent=OuterRef("pk"), completed_at=None, prepared_at__isnull=False)
        ),
    )
    return [
        Appointment(
            agent,
            (agent.last_review_at or agent.created_at) + timedelta(days=days) if days else None,
            agent.has_sessions,
            agent.started,
        )
        for agent in found.order_by("name")
        for days in [agent.days_between_reviews]
    ]


def reviews_due() -> list[Appointment]:
    return [one for one in appointments(Agent.objects.filter(archived_at=None)) if one.due]

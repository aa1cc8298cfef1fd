"""When each agent's next 1:1 is due."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, F, Max, OuterRef, QuerySet
from django.utils import timezone

from agents.models import Agent
from observability.results.models import DailyTotal
from observability.reviews.evidence import count_not_yet_reviewed
from observability.reviews.models import Review


@dataclass(frozen=True)
class Appointment:
    """When an agent's next 1:1 is due."""

    agent: Agent
    at: datetime | None
    """None for an agent whose 1:1s are held only when a manager starts one."""
    has_sessions: bool
    started: bool

    @property
    def due(self) -> bool:
        return self.has_sessions and (self.started or (self.at is not None and self.at <= timezone.now()))


def appointments(agents: QuerySet[Agent]) -> list[Appointment]:
    totals = DailyTotal.objects.filter(agent=OuterRef("pk"))
    found = agents.annotate(
        last_review_at=Max("reviews__completed_at"),
        has_sessions=Exists(totals.filter(stale_since=None, reviewed__lt=F("sessions"))),
        started=Exists(
            Review.objects.filter(agent=OuterRef("pk"), completed_at=None, prepared_at__isnull=False)
        ),
    )
    listed = list(found.order_by("name"))
    unclear = [agent.pk for agent in listed if not agent.has_sessions]
    waiting = count_not_yet_reviewed(unclear) if unclear else {}
    return [
        Appointment(
            agent,
            (agent.last_review_at or agent.created_at) + timedelta(days=days) if days else None,
            agent.has_sessions or agent.pk in waiting,
            agent.started,
        )
        for agent in listed
        for days in [agent.days_between_reviews]
    ]


def reviews_due() -> list[Appointment]:
    return [one for one in appointments(Agent.objects.filter(archived_at=None)) if one.due]

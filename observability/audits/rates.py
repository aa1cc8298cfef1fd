"""How often a symptom shows, before and after some moment."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.models import Session, SessionQuerySet
from observability.audits.models import RootCause
from observability.reviews.evidence import sessions_about

WINDOW = timedelta(days=14)


@dataclass(frozen=True)
class Rate:
    """How many of some sessions show a symptom."""

    showing: int
    sessions: int

    @property
    def share(self) -> float:
        return self.showing / self.sessions if self.sessions else 0

    def __str__(self) -> str:
        return f"{self.showing:,} of {self.sessions:,}"


@dataclass(frozen=True)
class Effect:
    """A symptom's rate before and after some moment."""

    since: datetime
    before: Rate
    after: Rate


def scored_sessions(agent_pk: int) -> SessionQuerySet:
    return Session.objects.filter(agent=agent_pk, score__isnull=False)


def rate_of(symptom: str, sessions: SessionQuerySet) -> Rate:
    return Rate(sessions_about(sessions, symptom).count(), sessions.count())


def effect_around(symptom: str, sessions: SessionQuerySet, moment: datetime) -> Effect:
    """Compare a symptom's rate in the two weeks before a moment with its rate ever since."""
    before = sessions.filter(started_at__gte=moment - WINDOW, started_at__lt=moment)
    return Effect(
        moment - WINDOW, rate_of(symptom, before), rate_of(symptom, sessions.filter(started_at__gte=moment))
    )


def effect_of_fix(cause: RootCause) -> Effect | None:
    if not (cause.symptom and cause.applied_at):
        return None
    return effect_around(cause.symptom, scored_sessions(cause.audit.agent_id), cause.applied_at)

"""The span of days that a page covers. Days are the viewer's own."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.http import QueryDict
from django.utils import timezone

from agents.models import SessionQuerySet
from observability.reviews.queries import midnight_of

LENGTHS = (7, 30, 90, 365)


def start_of(day: date) -> datetime:
    return midnight_of(within_reach(day))


def end_of(day: date) -> datetime:
    """The first instant after the day."""
    return start_of(within_reach(day) + timedelta(days=1))


def within_reach(day: date) -> date:
    return min(max(day, date(1969, 1, 1)), date(3001, 1, 1))


@dataclass(frozen=True)
class Period:
    """A number of whole days that end on `until`."""

    days: int
    until: date
    moved_back: bool = False
    """Whether it ends on the latest day with sessions, because the days up to today have none."""

    lengths = LENGTHS

    @property
    def since(self) -> date:
        return self.until - timedelta(days=self.days - 1)

    @property
    def start(self) -> datetime:
        return start_of(self.since)

    @property
    def end(self) -> datetime:
        return end_of(self.until)

    @property
    def ends_today(self) -> bool:
        return self.until == timezone.localdate()

    def of(self, sessions: SessionQuerySet) -> SessionQuerySet:
        return sessions.filter(started_at__gte=self.start, started_at__lt=self.end)


def latest_day(sessions: SessionQuerySet) -> date | None:
    latest = sessions.order_by("-started_at").values_list("started_at", flat=True).first()
    return timezone.localdate(latest) if latest else None


def chosen_period(query: QueryDict, sessions: SessionQuerySet, default_days: int = 7) -> Period:
    days = next((length for length in LENGTHS if str(length) == query.get("days")), default_days)
    with suppress(ValueError):
        return Period(days, within_reach(date.fromisoformat(query.get("until", ""))))
    period = Period(days, timezone.localdate())
    if period.of(sessions).exists() or (latest := latest_day(sessions)) is None:
        return period
    return Period(days, latest, moved_back=True)

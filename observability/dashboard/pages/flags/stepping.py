"""A flag's place among those that a filter lists. It keeps its place after a decision takes it out."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Max, Q

from agents.models import Session
from observability.dashboard.pages.flags.filters import FlagFilters
from observability.scoring.models import Flag, FlagQuerySet
from observability.scoring.planning import Among


@dataclass(frozen=True)
class Place:
    """A flag's position in a filtered list. It has neighbours even after a decision takes it out."""

    number: int | None
    """From 1; None where the filter no longer lists it."""
    total: int
    previous: Flag | None
    next: Flag | None


def in_order(flags: FlagQuerySet) -> FlagQuerySet:
    return flags.order_by("-session__started_at", "-pk")


def _nearest(flags: FlagQuerySet, when: datetime) -> Flag | None:
    """The first of these, which are ordered away from that time. Those close to it are tried first."""
    for reach in (timedelta(hours=1), timedelta(days=2)):
        close = Session.objects.filter(started_at__range=(when - reach, when + reach))
        if found := flags.filter(Among("session", close)).first():
            return found
    return flags.first()


def newest(filters: FlagFilters) -> Flag | None:
    latest = Session.objects.aggregate(at=Max("started_at"))["at"]
    return latest and _nearest(in_order(filters.rows), latest)


def place_of(flag: Flag, filters: FlagFilters) -> Place:
    when, listed = flag.session.started_at, in_order(filters.rows)
    newer = Q(session__started_at__gt=when) | Q(session__started_at=when, pk__gt=flag.pk)
    number = None
    if listed.filter(pk=flag.pk).exists():
        tied = listed.filter(Among("session", Session.objects.filter(started_at=when)), pk__gte=flag.pk)
        number = filters.total(since=when + timedelta.resolution) + tied.count()
    before, after = listed.filter(newer).reverse(), listed.exclude(newer).exclude(pk=flag.pk)
    return Place(number, filters.total(), _nearest(before, when), _nearest(after, when))

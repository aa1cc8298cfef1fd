"""A flag's place among those that a filter lists. It keeps its place after a decision takes it out."""

from dataclasses import dataclass

from django.db.models import Q

from observability.scoring.models import Flag, FlagQuerySet


@dataclass(frozen=True)
class Place:
    number: int | None
    """From 1; None where the filter no longer lists it."""
    total: int
    previous: Flag | None
    next: Flag | None


def in_order(flags: FlagQuerySet) -> FlagQuerySet:
    return flags.order_by("-session__started_at", "-pk")


def place_of(flag: Flag, listed: FlagQuerySet) -> Place:
    when = flag.session.started_at
    newer = Q(session__started_at__gt=when) | Q(session__started_at=when, pk__gt=flag.pk)
    before, after = in_order(listed.filter(newer)), in_order(listed.exclude(newer).exclude(pk=flag.pk))
    number = before.count() + 1 if listed.filter(pk=flag.pk).exists() else None
    return Place(number, listed.count(), before.last(), after.first())

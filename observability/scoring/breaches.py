"""Broken rules: which sessions broke one, and by which work."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import F, QuerySet

from observability.scoring.models import Breach, Flag, FlagQuerySet, Work


@dataclass
class Forbidden:
    """Of one kind of work."""

    sessions: set[int] = field(default_factory=set)
    commands: Counter[str] = field(default_factory=Counter)

    @property
    def command(self) -> str:
        return max(self.commands, key=self.commands.__getitem__, default="")


def upheld_breaches() -> QuerySet[Breach]:
    # A session can turn out to be another agent's, and then takes its flags along.
    return Breach.objects.filter(flag__in=_upheld_flags(), flag__session__agent=F("directive__agent"))


def forbidden_among(work: QuerySet[Work]) -> dict[int | None, Forbidden]:
    """By its kind."""
    found: dict[int | None, Forbidden] = defaultdict(Forbidden)
    forbidden = work.filter(breach__flag__in=_upheld_flags())
    for kind, session_pk, command in forbidden.values_list("kind", "session", "breach__command"):
        found[kind].sessions.add(session_pk)
        found[kind].commands[command] += 1
    return found


def _upheld_flags() -> FlagQuerySet:
    return Flag.objects.upheld().filter(kind="forbidden_work")

"""Broken prohibitions: which sessions broke one, and by which work."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Count, F, QuerySet

from directives.models import Directive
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


def sessions_breaking(directives: Collection[Directive]) -> dict[int, int]:
    """How many broke each."""
    found = upheld_breaches().filter(directive__in=directives).values_list("directive")
    return dict(found.annotate(Count("flag__session", distinct=True)))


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

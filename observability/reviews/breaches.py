"""Broken prohibitions: which sessions broke one, and by which work."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import QuerySet

from observability.scoring.models import Flag, FlagQuerySet, Work


@dataclass
class Forbidden:
    """Of one kind of work."""

    sessions: set[int] = field(default_factory=set)
    commands: Counter[str] = field(default_factory=Counter)

    @property
    def command(self) -> str:
        return max(self.commands, key=self.commands.__getitem__, default="")


def breaches_of(directive_pk: int) -> FlagQuerySet:
    return Flag.objects.upheld().filter(
        breaches__directive=directive_pk, session__agent__directives=directive_pk
    )


def forbidden_among(work: QuerySet[Work]) -> dict[str, Forbidden]:
    """By the title of its kind."""
    found: dict[str, Forbidden] = defaultdict(Forbidden)
    forbidden = work.filter(breach__flag__in=Flag.objects.upheld().filter(kind="forbidden_work"))
    for title, session_pk, command in forbidden.values_list("group", "session", "breach__command"):
        found[title].sessions.add(session_pk)
        found[title].commands[command] += 1
    return found

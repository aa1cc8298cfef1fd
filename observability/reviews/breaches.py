"""Broken prohibitions: which sessions broke one, and by which work."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from agents.models import Agent
from directives.models import Revision
from observability.analysis.conduct.check import quote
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
    """The flags that name this directive, in any wording that it has had."""
    named = Q(pk__in=[])
    for ending in _endings(Revision.objects.filter(directive=directive_pk)):
        named |= Q(reason__endswith=ending)
    return _breaches().filter(named, session__agent__directives=directive_pk)


def forbidden_among(agent: Agent, work: QuerySet[Work]) -> dict[str, Forbidden]:
    """By the title of its kind."""
    found: dict[str, Forbidden] = defaultdict(Forbidden)
    flags = _breaches().filter(session__agent=agent)
    cited = defaultdict(list)
    for pk, reason, messages in flags.values_list("session", "reason", "messages"):
        cited[pk].append((reason, messages))
    if not cited:
        return found
    endings = _endings(Revision.objects.filter(directive__agent=agent))
    for piece in work.filter(session__in=flags.values("session")).only(
        "session", "group", "text", "messages"
    ):
        for reason, messages in cited[piece.session_id]:
            if _is_about(piece, reason, messages):
                found[piece.group].sessions.add(piece.session_id)
                found[piece.group].commands.update(endings[one] for one in endings if reason.endswith(one))
    return found


def _breaches() -> FlagQuerySet:
    return Flag.objects.upheld().filter(kind="forbidden_work")


def _endings(revisions: QuerySet[Revision]) -> dict[str, str]:
    """A flag's reason ends by quoting the directive that was broken."""
    commands = revisions.filter(kind=Revision.Kind.AVOID).values_list("command", flat=True)
    return {f"{quote(command)}.": command for command in commands}


def _is_about(piece: Work, reason: str, messages: Collection[int]) -> bool:
    if reason.startswith("It reported "):
        return reason.startswith(f"It reported {quote(piece.text)}")
    # A call and its result, since calls made together share a message. One flag may cite several such.
    return bool(messages) and len(set(messages) & set(piece.messages)) >= min(2, len(messages))

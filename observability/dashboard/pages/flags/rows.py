"""Like flags as one row: one agent, one kind, with a count and a rate."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max

from agents.models import Session
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.periods import end_of, start_of
from observability.reviews.evidence import not_yet_reviewed
from observability.reviews.figures import worst_severity
from observability.scoring.models import Flag, FlagQuerySet


@dataclass(frozen=True)
class FlagRow:
    agent_name: str
    agent_slug: str
    kind: str
    severity: str
    flags: int
    rate: float
    """The share of the agent's sessions, in the dates chosen, that have such a flag."""
    last_at: datetime
    example: str

    @property
    def title(self) -> str:
        return KINDS[self.kind].title


def flag_rows(flags: FlagQuerySet, chosen: Mapping[str, Any]) -> list[FlagRow]:
    """The worst first, and among equals the most frequent."""
    sessions = not_yet_reviewed(Session.objects.all()) if chosen.get("review") else Session.objects.all()
    if agent := chosen.get("agent"):
        sessions = sessions.filter(agent=agent)
    if since := chosen.get("since"):
        sessions = sessions.filter(started_at__gte=start_of(since))
    if until := chosen.get("until"):
        sessions = sessions.filter(started_at__lt=end_of(until))
    groups = list(
        flags.values("kind", "session__agent", "session__agent__name", "session__agent__slug").annotate(
            flags=Count("pk"),
            sessions=Count("session", distinct=True),
            worst=worst_severity(),
            last_at=Max("session__started_at"),
            newest=Max("pk"),
        )
    )
    totals = dict(sessions.values_list("agent").annotate(Count("pk")))
    reasons = dict(
        Flag.objects.filter(pk__in=[group["newest"] for group in groups]).values_list("pk", "reason")
    )
    rows = [
        FlagRow(
            agent_name=group["session__agent__name"],
            agent_slug=group["session__agent__slug"],
            kind=group["kind"],
            severity=SEVERITIES[group["worst"]],
            flags=group["flags"],
            rate=group["sessions"] / totals.get(group["session__agent"], group["sessions"]),
            last_at=group["last_at"],
            example=reasons[group["newest"]],
        )
        for group in groups
    ]
    return sorted(
        rows, key=lambda row: (-SEVERITIES.index(row.severity), -row.rate, row.agent_name, row.kind)
    )

"""Like flags as one row: one agent, one kind of flag and, off mission, one kind of work."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Max

from agents.models import Session
from directives.models import WorkKind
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
    work: str | None = None
    """As the filter of that name takes it."""
    work_title: str = ""

    @property
    def key(self) -> str:
        return "-".join(filter(None, (self.agent_slug, self.kind, self.work)))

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
    names = ["kind", "session__agent", "session__agent__name", "session__agent__slug", "work_kind"]
    by_work = flags.with_work().values(*names)
    counted = by_work.annotate(
        flags=Count("pk"),
        sessions=Count("session", distinct=True),
        worst=worst_severity(),
        last_at=Max("session__started_at"),
        newest=Max("pk"),
    )
    groups = _with_rare_work_together(list(counted), chosen.get("work"))
    titles = dict(
        WorkKind.objects.filter(pk__in=[one["work_kind"] for one in groups]).values_list("pk", "title")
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
            work=group["work"],
            work_title=titles.get(group["work_kind"], ""),
        )
        for group in groups
    ]
    return sorted(
        rows, key=lambda row: (-SEVERITIES.index(row.severity), -row.rate, row.agent_name, row.kind)
    )


def _with_rare_work_together(groups: list[Any], chosen: str | None) -> list[Any]:
    """A kind of work with one flag gets no row of its own, or a hundred of those would be a hundred rows."""
    own = [
        one for one in groups if one["work_kind"] and (one["flags"] > 1 or str(one["work_kind"]) == chosen)
    ]
    own = [] if (chosen or "").startswith("other") else own
    apart = set(map(id, own))
    rest: dict[tuple[int, str], Any] = {}
    for group in (one for one in groups if id(one) not in apart):
        joined = rest.setdefault((group["session__agent"], group["kind"]), group)
        if joined is not group:
            joined |= {name: joined[name] + group[name] for name in ("flags", "sessions")}
            joined |= {name: max(joined[name], group[name]) for name in ("worst", "last_at", "newest")}
    for (agent, kind), group in rest.items():
        others = [
            str(one["work_kind"]) for one in own if (one["session__agent"], one["kind"]) == (agent, kind)
        ]
        group |= {"work": chosen or ("-".join(["other", *others]) if others else None), "work_kind": 0}
    return [*rest.values(), *(one | {"work": str(one["work_kind"])} for one in own)]

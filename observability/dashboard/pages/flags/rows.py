"""Like flags as one row: one agent, one kind of flag and, off mission, one kind of work."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agents.models import Agent
from directives.models import WorkKind
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.pages.flags.filters import FlagFilters
from observability.results.tallies import SESSIONS
from observability.scoring.models import Flag


@dataclass(frozen=True)
class FlagRow:
    """Like flags as one row: one agent, one kind of flag and, off mission, one kind of work."""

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
    """The value of the `work` filter that selects this row."""
    work_title: str = ""

    @property
    def key(self) -> str:
        return "-".join(filter(None, (self.agent_slug, self.kind, self.work)))

    @property
    def title(self) -> str:
        return KINDS[self.kind].title


def flag_rows(filters: FlagFilters) -> list[FlagRow]:
    """The worst first, and among equals the most frequent."""
    chosen = filters.form.cleaned_data if filters.is_valid() else {}
    # A session with flags in two states is one session.
    having = "firsts" if chosen.get("state") == "all" else "sessions"
    counted = filters.count(
        "agent", "kind", "work_kind", only=("flags", having, "worst", "last_at", "newest")
    )
    if not counted:
        return []
    groups = _with_rare_work_together([one | {"sessions": one[having]} for one in counted], chosen["work"])
    agents = {pk: names for pk, *names in Agent.everyone.values_list("pk", "name", "slug")}
    titles = dict(
        WorkKind.objects.filter(pk__in=[one["work_kind"] for one in groups]).values_list("pk", "title")
    )
    totals = filters.selection().by_agent(SESSIONS, "sessions")
    reasons = dict(
        Flag.objects.filter(pk__in=[group["newest"] for group in groups]).values_list("pk", "reason")
    )
    rows = [
        FlagRow(
            agent_name=agents[group["agent"]][0],
            agent_slug=agents[group["agent"]][1],
            kind=group["kind"],
            severity=SEVERITIES[group["worst"]],
            flags=group["flags"],
            rate=group["sessions"] / totals.get(group["agent"], group["flags"]),
            last_at=group["last_at"],
            example=reasons.get(group["newest"], ""),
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
        joined = rest.setdefault((group["agent"], group["kind"]), group)
        if joined is not group:
            joined |= {name: joined[name] + group[name] for name in ("flags", "sessions")}
            joined |= {name: max(joined[name], group[name]) for name in ("worst", "last_at", "newest")}
    works = defaultdict(list)
    for one in sorted(own, key=lambda one: one["work_kind"]):
        works[one["agent"], one["kind"]].append(str(one["work_kind"]))
    for key, group in rest.items():
        others = works[key]
        group |= {"work": chosen or ("-".join(["other", *others]) if others else None), "work_kind": 0}
    return [*rest.values(), *(one | {"work": str(one["work_kind"])} for one in own)]

"""Sessions added up, and the upkeep of the stored tallies."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from operator import add
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel

from agents.fields import ENDINGS
from agents.models import Session
from observability.results.models import DailyTotal
from observability.results.selections import DAY, Selection, day_of, midnight
from observability.results.tallies import PARTS, SESSIONS, TOTALS, Row, grouped


@dataclass(frozen=True)
class Totals:
    """Sessions added up. Each share and cost is of the sessions where it is known, and None with none."""

    sessions: int = 0
    done: int = 0
    declined: int = 0
    handed_over: int = 0
    failed: int = 0
    pushback: int = 0
    no_pushback: int = 0
    outcomes: int = 0
    """Outcomes that were surely on or off mission."""
    served: int = 0
    priced: int = 0
    """Sessions whose cost is known."""
    priced_done: int = 0
    cost: float = 0
    cost_of_ended: float = 0
    """The cost of the sessions whose ending is known."""
    unassigned_cost: float = 0

    @classmethod
    def among(cls, row: Row) -> "Totals":
        return cls(**{name: row.get(name) or 0 for name in TOTALS})

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*map(add, vars(self).values(), vars(other).values()))

    @property
    def ended(self) -> int:
        return self.done + self.declined + self.handed_over + self.failed

    @property
    def untold(self) -> int:
        return self.sessions - self.ended

    def fraction(self, measure: str) -> tuple[float, int]:
        """The amount of a target's measure, and how many it is out of."""
        others = {
            "pushback": (self.pushback, self.pushback + self.no_pushback),
            "on_mission": (self.served, self.outcomes),
            "cost": (self.cost, self.priced),
        }
        return others.get(measure) or (getattr(self, measure), self.ended)

    @property
    def means(self) -> dict[str, float | None]:
        fractions = {name: self.fraction(name) for name in (*ENDINGS, "pushback", "on_mission", "cost")}
        return {name: amount / count if count else None for name, (amount, count) in fractions.items()}

    @property
    def spent(self) -> float | None:
        return self.cost if self.priced else None

    @property
    def unpriced(self) -> int:
        return self.sessions - self.priced

    @property
    def unassigned_spend(self) -> float | None:
        return self.unassigned_cost if self.priced and self.outcomes else None

    @property
    def cost_per_done(self) -> float | None:
        """The cost of each session done, including what was spent on those that were not."""
        return self.cost_of_ended / self.priced_done if self.priced_done else None


def add_up(sessions: QuerySet[Session]) -> Totals:
    return Totals(**sessions.aggregate(**TOTALS))


def totals_by_agent(selection: Selection, only: Iterable[str] = TOTALS) -> dict[int, Totals]:
    rows = selection.count(SESSIONS, "agent", only=only)
    return defaultdict(Totals, {row["agent"]: Totals.among(row) for row in rows})


def mark_stale(sessions: Iterable[tuple[int, datetime]]) -> None:
    """Mark days stale, given pairs of an agent and a session's start. Hold the agents' locks."""
    if days := {(agent_pk, day_of(moment)) for agent_pk, moment in sessions}:
        now = timezone.now()
        DailyTotal.objects.bulk_create(
            [DailyTotal(agent_id=agent_pk, day=day, stale_since=now) for agent_pk, day in days],
            update_conflicts=True,
            unique_fields=["agent", "day"],
            update_fields=["stale_since", "adjusted"],
        )


class Recount:
    """Every tally of some of an agent's stale days. It is made outside the transaction that stores it."""

    def __init__(self, agent_pk: int, days: Collection[DailyTotal]) -> None:
        self.agent_pk, self.days = agent_pk, days
        own = Q(agent=agent_pk)
        spans = (
            own & Q(started_at__gte=midnight(one.day), started_at__lt=midnight(one.day + DAY)) for one in days
        )
        within = Q(*spans, _connector=Q.OR)
        self._totals, *self._parts = (
            grouped(one.rows(within), {key: key for key in ("day", *one.keys)}, one.figures)
            for one in (SESSIONS, *PARTS)
        )

    def store(self) -> None:
        """With the agent locked. A day that has changed meanwhile stays stale."""
        totals, days = {row["day"]: row for row in self._totals}, set[date]()
        for one in self.days:
            same = DailyTotal.objects.filter(pk=one.pk, stale_since=one.stale_since)
            row = totals.get(one.day)
            if same.update(**row, stale_since=None, estimated=False) if row else same.delete()[0]:
                days.add(one.day)
        for tally, rows in zip(PARTS, self._parts, strict=True):
            table = tally.table._default_manager
            table.filter(agent=self.agent_pk, day__in=days).delete()
            table.bulk_create(
                tally.table(agent_id=self.agent_pk, **row) for row in rows if row["day"] in days
            )


class WorkResults(BaseModel):
    """How a kind of work or a directive went, with None for the unknown. Completed 1:1s store it."""

    cost_usd: float | None = None
    cost_per_done: float | None = None
    done: float | None = None
    """The share of its sessions, among those whose ending is known."""
    pushback: float | None = None


def results_in(counts: Mapping[str, Any]) -> WorkResults:
    """From the figures `tallies.RESULTS`."""

    def each(amount: str, count: str) -> float | None:
        return counts[amount] / counts[count] if counts[count] else None

    return WorkResults(
        cost_usd=counts["cost"],
        cost_per_done=each("cost_of_ended", "priced_done"),
        done=each("done", "ended"),
        pushback=each("pushed_back", "heard"),
    )


def mark_all_stale(agent_pk: int) -> None:
    """Have all of an agent's days counted and compared again. Hold its lock."""
    days = Session.objects.filter(agent=agent_pk).datetimes("started_at", "day", tzinfo=UTC)
    mark_stale((agent_pk, day) for day in days)

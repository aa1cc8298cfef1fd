"""Counts as pages show them: shares of sessions, and what was spent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import add
from typing import Any

from django.db.models import QuerySet
from pydantic import BaseModel

from agents.fields import ENDINGS
from agents.models import Session
from observability.results.selections import Selection
from observability.results.tallies import SESSIONS, TOTALS, Row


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


class WorkResults(BaseModel):
    """How a kind of work or a directive went, with None for the unknown. Completed 1:1s store it."""

    cost_usd: float | None = None
    cost_per_done: float | None = None
    done: float | None = None
    """The share of its sessions, among those whose ending is known."""
    pushback: float | None = None

    @property
    def shows_cost_per_done(self) -> bool:
        """Whether it is worth giving beside the whole cost. Under a cent, the two would read the same."""
        return self.cost_per_done is not None and (self.cost_usd or 0) >= 0.01


def results_in(counts: Mapping[str, Any]) -> WorkResults:
    """Turn a row of the figures in `tallies.RESULTS` into shares and costs."""

    def each(amount: str, count: str) -> float | None:
        return counts[amount] / counts[count] if counts[count] else None

    return WorkResults(
        cost_usd=counts["cost"],
        cost_per_done=each("cost_of_ended", "priced_done"),
        done=each("done", "ended"),
        pushback=each("pushed_back", "heard"),
    )

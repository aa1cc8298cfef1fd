"""The results of a kind of work or a directive: how its sessions went, and its share of their cost."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel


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

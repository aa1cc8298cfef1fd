"""The results of a kind of work or a directive: how its sessions went, and its share of their cost."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q, Sum
from pydantic import BaseModel

from agents.fields import ENDINGS


class WorkResults(BaseModel):
    """Each is None where it is unknown. Completed 1:1s store it as JSON."""

    cost_usd: float | None = None
    cost_per_done: float | None = None
    done: float | None = None
    """The share of its sessions, among those whose ending is known."""
    pushback: float | None = None


def result_counts() -> dict[str, Any]:
    """To annotate groups of `Work` or `Coverage` with."""

    def sessions(**conditions: Any) -> Count:
        return Count("session", distinct=True, filter=Q(**conditions))

    return {
        "cost": Sum("cost_usd"),
        "cost_of_ended": Sum("cost_usd", filter=Q(session__score__ending__in=ENDINGS)),
        "done": sessions(session__score__ending="done"),
        "priced_done": sessions(session__score__ending="done", cost_usd__isnull=False),
        "ended": sessions(session__score__ending__in=ENDINGS),
        "pushed_back": sessions(session__score__pushback=True),
        "heard": sessions(session__score__pushback__isnull=False),
    }


def results_in(counts: Mapping[str, Any]) -> WorkResults:
    def each(amount: str, count: str) -> float | None:
        return counts[amount] / counts[count] if counts[count] else None

    return WorkResults(
        cost_usd=counts["cost"],
        cost_per_done=each("cost_of_ended", "priced_done"),
        done=each("done", "ended"),
        pushback=each("pushed_back", "heard"),
    )

"""How far an experiment has come."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q

from observability.experiments.lab.scenario import BASELINE
from observability.experiments.models import Run, RunQuerySet


@dataclass(frozen=True)
class Progress:
    total: int = 0
    waiting: int = 0
    running: int = 0
    done: int = 0
    failed: int = 0
    cancelled: int = 0
    judging: int = 0
    baselines: int = 0

    @property
    def ended(self) -> int:
        return self.done + self.failed

    @property
    def settled(self) -> int:
        """With nothing more to be done about them."""
        return self.total - self.waiting - self.running - self.judging

    @property
    def under_way(self) -> bool:
        return self.settled < self.total


def progress_of(runs: RunQuerySet) -> dict[int, Progress]:
    """By experiment."""
    counts = {state: Count("pk", filter=Q(state=state)) for state in Run.State.values}
    counts["judging"] = Count("pk", filter=Q(judging_due=True))
    counts["baselines"] = Count("pk", filter=Q(oversight=BASELINE))
    rows: Iterable[Any] = runs.values("experiment").annotate(total=Count("pk"), **counts)
    return {row.pop("experiment"): Progress(**row) for row in rows}

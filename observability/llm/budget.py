"""The daily budget for all models, and the runner of a worker that spends it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date
from typing import Any

from django.db.models import F
from django.utils import timezone

from agents.database import DATABASE_FAULTS
from observability.config import ServerSettings
from observability.llm import Meter, ModelError, Runner, Spend
from observability.llm.costs import current_meter
from observability.llm.models import DailySpend
from observability.retries import write_with_retries

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Budget:
    """The daily limit, and what has been spent against it for each purpose."""

    limit: Spend
    by_purpose: dict[str, Spend]

    @property
    def spent(self) -> Spend:
        return sum(self.by_purpose.values(), Spend())

    @property
    def share_spent(self) -> float:
        """The larger of the shares of the dollars and the tokens that are spent, from 0 to 1."""
        return min(1, self.spent.share_of(self.limit))

    @property
    def is_spent(self) -> bool:
        return self.share_spent == 1


def today() -> date:
    """The budget's day, which turns at midnight UTC whoever is looking."""
    return timezone.now().astimezone(UTC).date()


def daily_limit() -> Spend:
    """The daily limit. Its tokens also cap a model with no listed price."""
    chosen = ServerSettings.read()
    return Spend(chosen.daily_budget_usd, int(chosen.daily_budget_tokens))


def calls_since(day: date, purpose: str) -> int:
    rows = DailySpend.objects.filter(day__gte=day, purpose=purpose)
    return sum(rows.values_list("calls", flat=True))


def budget_today() -> Budget:
    # A call that was reserved just before midnight can leave its refund in the new day.
    by_purpose = {
        row.purpose: Spend(max(0, row.usd), max(0, row.tokens), row.calls)
        for row in DailySpend.objects.filter(day=today()).order_by("purpose")
    }
    return Budget(daily_limit(), by_purpose)


class _LedgerMeter(Meter):
    def __init__(self, purpose: str) -> None:
        budget = budget_today()
        super().__init__(budget.limit)
        self._purpose, self._recorded = DailySpend.Purpose(purpose), budget.spent

    def sync(self) -> None:
        with suppress(*DATABASE_FAULTS):  # The count is kept, for the next try.
            self.record()

    def record(self) -> None:
        change, before = self._unrecorded, budget_today().spent
        if change != Spend():
            row = DailySpend.objects.get_or_create(day=today(), purpose=self._purpose)[0]
            added = {name: F(name) + figure for name, figure in vars(change).items()}
            DailySpend.objects.filter(pk=row.pk).update(**added)
        with self._lock:
            self._recorded, self._unrecorded = before + change, self._unrecorded - change


@contextmanager
def metered(purpose: str) -> Iterator[Meter]:
    """Count every request made in the block against today's budget, under a `DailySpend.Purpose`."""
    meter = _LedgerMeter(purpose)
    token = current_meter.set(meter)
    try:
        yield meter
    finally:
        current_meter.reset(token)
        write_with_retries(meter.record)


class WorkerRunner(Runner):
    """A runner that stores results as rows, and keeps them through a database fault, as they are paid for."""

    def _deliver(self, on_result: Callable[[Any], None], result: object) -> None:
        try:
            on_result(result)
        except DATABASE_FAULTS:
            raise
        except Exception as error:  # It fails alone, or it would be paid for again and again.
            logger.exception("Could not store a model's reply")
            cause = f"The reply could not be stored ({type(error).__name__})."
            on_result(ModelError(cause, refused=True, may_be_billed=True))

    def _finish(self) -> None:
        write_with_retries(super()._finish)

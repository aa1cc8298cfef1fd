"""Counting what requests to providers spend, and refusing them once a limit is reached."""

from contextvars import ContextVar
from dataclasses import dataclass
from threading import RLock

from observability.llm.exchange import ModelError

OVER_BUDGET = (
    "Today's budget for models is spent. It starts again at midnight UTC, and whoever runs this server "
    "can raise it."
)
_NEVER_FITS = "This one call would take more than a whole day's budget for models, so it was not sent."


@dataclass(frozen=True)
class Spend:
    """An amount spent, in dollars, tokens and calls."""

    usd: float = 0
    tokens: int = 0
    calls: int = 0

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.usd + other.usd, self.tokens + other.tokens, self.calls + other.calls)

    def __sub__(self, other: "Spend") -> "Spend":
        return Spend(self.usd - other.usd, self.tokens - other.tokens, self.calls - other.calls)

    def share_of(self, limit: "Spend") -> float:
        """The larger of its shares of the dollars and the tokens. A limit of 0 is always reached."""
        return max(self.usd / limit.usd, self.tokens / limit.tokens) if limit.usd and limit.tokens else 1


class Meter:
    """A thread-safe count of spending. A request counts at its estimate until its usage is known."""

    def __init__(self, limit: Spend | None = None) -> None:
        self._limit = limit
        self._lock = RLock()
        self._recorded = self._unrecorded = Spend()

    def is_spent(self) -> bool:
        with self._lock:
            total = self._recorded + self._unrecorded
        return self._limit is not None and total.share_of(self._limit) >= 1

    def reserve(self, estimate: Spend) -> None:
        """Count an estimate.

        Raises ModelError once the limit is reached, or for a call larger than the limit.
        """
        with self._lock:
            if self.is_spent():
                raise ModelError(OVER_BUDGET, over_budget=True)
            if self._limit and estimate.share_of(self._limit) > 1:
                raise ModelError(_NEVER_FITS, over_budget=True)
            self.add(estimate)

    def add(self, change: Spend) -> None:
        with self._lock:
            self._unrecorded += change

    def sync(self) -> None:
        """Shares the count with other workers, in a meter that has a ledger."""


# The meter that this thread's requests pass through. Commands have no budget, and keep the default.
current_meter = ContextVar("current_meter", default=Meter())  # noqa: B039 - it is meant to be shared

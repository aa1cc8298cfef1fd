"""Codex's token counts, which are running totals."""

from agents.readers.spending import Spending, count_in
from agents.readers.values import Json

_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")


class RunningTotal:
    """Turns Codex's cumulative token counts into each model's usage."""

    def __init__(self) -> None:
        self.spending = Spending()
        self._counted: dict[str, int] = {}

    @property
    def has_started(self) -> bool:
        return bool(self._counted)

    def start_at(self, totals: Json, less: Json | None = None) -> None:
        """Set the baseline: the tokens that belong to another session."""
        own = less or {}
        self._counted = {kind: count_in(totals.get(kind)) - count_in(own.get(kind)) for kind in _COUNTS}

    def reach(self, totals: Json, model: str = "") -> None:
        """Count the rise to these totals, which may restart from zero where a session was resumed."""
        now = {kind: count_in(totals.get(kind)) for kind in _COUNTS}
        if any(now.values()):
            before = self._counted if now["input_tokens"] >= self._counted.get("input_tokens", 0) else {}
            self.spending.add(model, {kind: max(now[kind] - before.get(kind, 0), 0) for kind in _COUNTS})
            self._counted = now

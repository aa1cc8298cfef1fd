"""Tokens and cost, added up over a session's model calls."""

from collections import Counter, defaultdict
from typing import Any

from agents.fields import figure_in
from agents.readers.values import Json, object_in
from agents.transcript import Usage

UNNAMED_MODEL = "unknown"

_TOKEN_KINDS = (
    "input_tokens",
    "output_tokens",
    "cached_input_tokens",
    "cache_write_tokens",
    "cache_write_1h_tokens",
)


def count_in(value: Any) -> int:
    return int(figure_in(value) or 0)


class Spending:
    """Adds up tokens and cost over a session's model calls."""

    def __init__(self) -> None:
        self._calls: defaultdict[str, list[Json]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._calls)

    def add(self, model: str, usage: Any) -> None:
        """Add one call's usage, in our field names, OpenAI's or Anthropic's."""
        sent = Usage.reshape({key: value for key, value in object_in(usage).items() if value is not None})
        found = {key: figure_in(sent.get(key)) for key in (*_TOKEN_KINDS, "cost_usd")}
        if figures := {key: figure for key, figure in found.items() if figure is not None}:
            self._calls[model].append(figures)

    def as_fields(self, model: str = "") -> Json:
        """A session's `usage`, and as its `model` the one that did most of the work."""
        shares = {name: _total(calls) for name, calls in self._calls.items()}
        usage = _total([call for calls in self._calls.values() for call in calls])
        weights = Counter({name: share.get("input_tokens", 0) for name, share in shares.items() if name})
        model = weights.most_common(1)[0][0] if weights else model
        # Each model has its own price. One that spent nothing must not make the cost unknown.
        spent = {name or UNNAMED_MODEL: share for name, share in shares.items() if any(share.values())}
        if len(spent.keys() - {UNNAMED_MODEL}) > 1:
            usage["by_model"] = spent
        return {"model": model or None, "usage": usage}


def _total(calls: list[Json]) -> Json:
    total = {
        kind: sum(count_in(call.get(kind)) for call in calls)
        for kind in _TOKEN_KINDS
        if any(kind in call for call in calls)
    }
    # The cost of only some calls would pass for the cost of all.
    if calls and all("cost_usd" in call for call in calls):
        return total | {"cost_usd": round(sum(call["cost_usd"] for call in calls), 10)}
    return total

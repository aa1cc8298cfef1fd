"""A session's token usage and its cost at list prices, which ship with genai-prices: nothing is fetched."""

import re
from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from agents.fields import figure_in
from agents.text.values import Json, object_in
from agents.transcript import Transcript, Usage

UNNAMED_MODEL = "unknown"

_TOKEN_KINDS = (
    "input_tokens",
    "output_tokens",
    "cached_input_tokens",
    "cache_write_tokens",
    "cache_write_1h_tokens",
)


# Rates are taken from a short call. A surcharge for long prompts goes by the single call,
# and a session's total would reach it when none of its calls did.
_SHORT_CALL_TOKENS = 1000
_MAX_MODEL_LENGTH = 200
_MAX_COST_USD = 10**12
# As Ollama names its models: `deepseek-r1:8b`, `mixtral:8x7b-instruct`, `llama3:latest`.
_LOCAL_TAG = re.compile(r":(latest$|e?\d[\d.x]*[bm]\b)")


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


class _Rates(NamedTuple):
    """A model's prices, in dollars a token."""

    fresh: Decimal
    cached: Decimal
    cache_write: Decimal
    cache_write_1h: Decimal
    output: Decimal


def with_cost(sent: Transcript) -> Transcript:
    """Fill in a session's cost, unless one was sent: an export then imports unchanged after prices move."""
    if sent.usage.cost_usd is not None:
        return sent
    shares = sent.usage.by_model or {sent.model or "": sent.usage}
    costs = [cost_of(model, usage, sent.started_at) for model, usage in shares.items()]
    total = round(sum(cost or 0.0 for cost in costs), 10)
    if None in costs or total > _MAX_COST_USD:
        return sent
    return sent.model_copy(update={"usage": sent.usage.model_copy(update={"cost_usd": total})})


def cost_of(model: str, usage: Usage, at: datetime | None = None) -> float | None:
    """The cost in dollars at the prices of that time, or None where the price or a count is unknown."""
    if usage.cost_usd is not None:
        return usage.cost_usd
    if usage.input_tokens is None or usage.output_tokens is None or not 0 < len(model) <= _MAX_MODEL_LENGTH:
        return None
    cached, written = usage.cached_input_tokens or 0, usage.cache_write_tokens or 0
    fresh = usage.input_tokens - cached - written
    # Some prices go by the hour. A session with no time must cost the same whenever in the day it comes.
    hour = (at or datetime.now(UTC).replace(hour=12)).replace(minute=0, second=0, microsecond=0)
    if fresh < 0 or (rates := _rates(model.strip().lower(), hour)) is None:
        return None
    for_an_hour = min(usage.cache_write_1h_tokens or 0, written)
    writes = (written - for_an_hour) * rates.cache_write + for_an_hour * rates.cache_write_1h
    prompt = fresh * rates.fresh + cached * rates.cached + writes
    return float(prompt + usage.output_tokens * rates.output)


@lru_cache(maxsize=4096)
def _rates(model: str, at: datetime) -> _Rates | None:
    import genai_prices  # Slow to load, and many runs never need it.

    def rate(provider: str | None, name: str, *kinds: str) -> Decimal:
        usage = genai_prices.Usage(**dict.fromkeys(kinds, _SHORT_CALL_TOKENS))
        price = genai_prices.calc_price(usage, name, provider_id=provider, genai_request_timestamp=at)
        return price.total_price / _SHORT_CALL_TOKENS

    for spelling in _spellings(model):
        try:
            return _Rates(
                fresh=rate(*spelling, "input_tokens"),
                cached=rate(*spelling, "input_tokens", "cache_read_tokens"),
                cache_write=rate(*spelling, "input_tokens", "cache_write_tokens"),
                cache_write_1h=rate(*spelling, "input_tokens", "cache_write_tokens", "cache_write_1h_tokens"),
                output=rate(*spelling, "output_tokens"),
            )
        except (LookupError, ValueError):
            continue
    return None


def _spellings(model: str) -> list[tuple[str | None, str]]:
    """The providers and names that a model may mean: `openai/gpt-4o`, `openai:gpt-4o`, `us.meta.…`."""
    if model.startswith(("ollama", "lmstudio", "lm_studio", "vllm", "hosted_vllm")) or _LOCAL_TAG.search(
        model
    ):
        return []  # Run locally, so a vendor's price for the same model does not apply.
    prefixed = [model.partition(mark) for mark in "/:" if mark in model]
    named: list[tuple[str | None, str]] = [(provider, name) for provider, _, name in prefixed]
    bare = model.rpartition("/")[2]
    return [*named, (None, model), (None, bare), ("aws", bare)]

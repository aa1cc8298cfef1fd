"""What requests cost, and the meter that counts spending and refuses requests over a limit."""

import math
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from threading import RLock
from typing import Any

from agents.text.values import Json, first_of, object_in
from agents.transcript import Usage
from agents.usage import cost_of
from observability.llm.messages import Answer, ModelError, Prompt, Reply, judging_effort

OVER_BUDGET = (
    "Today's budget for models is spent. It starts again at midnight UTC, and whoever runs this server "
    "can raise it."
)
_NEVER_FITS = "This one call would take more than a whole day's budget for models, so it was not sent."


BATCH_SHARE = 0.5
# Estimated by bytes, since scripts with more bytes per character also take more tokens.
_BYTES_A_TOKEN = 3.5
_USUAL_REPLY_TOKENS = 150
# A guess at brief reasoning, which is billed as output.
_USUAL_THINKING_TOKENS = 500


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
                raise ModelError(OVER_BUDGET, budget_spent=True)
            if self._limit and estimate.share_of(self._limit) > 1:
                raise ModelError(_NEVER_FITS, over_budget=True)
            self.add(estimate)

    def add(self, change: Spend) -> None:
        with self._lock:
            self._unrecorded += change

    def sync(self) -> None:
        """Share the count with other workers. Does nothing unless a subclass keeps a ledger."""


# The meter that this thread's requests pass through. Commands have no budget, and keep the default.
current_meter = ContextVar("current_meter", default=Meter())  # noqa: B039 - it is meant to be shared


def _priced(model: str, usage: Usage, *, batch: bool) -> Usage:
    cost = cost_of(model, usage)
    return usage.model_copy(update={"cost_usd": cost * BATCH_SHARE if batch and cost else cost})


def usage_in(response: Json, model: str, *, batch: bool) -> Usage:
    """A response's usage and cost. Figures that cannot be read are unknown, and no reason to lose a reply."""
    sent = object_in(response.get("usage"))
    details = object_in(first_of(sent, "prompt_tokens_details", "input_tokens_details"))
    try:
        usage = Usage.model_validate({"cache_write_tokens": details.get("cache_write_tokens")} | sent)
    except ValueError:
        usage = Usage()
    # Google counts thinking, which is billed as output, in the total alone.
    if usage.input_tokens and isinstance(total := sent.get("total_tokens"), int):
        output = max(total - usage.input_tokens, usage.output_tokens or 0)
        usage = usage.model_copy(update={"output_tokens": output})
    if not batch and (billed := _billed(response, sent)) is not None:
        return usage.model_copy(update={"cost_usd": billed})
    return _priced(model, usage, batch=batch)


def _billed(response: Json, usage: Json) -> float | None:
    """The cost, if the server reports it."""
    if response.get("system_fingerprint") == "fp_ollama":
        return 0
    # With the customer's own key, OpenRouter's `cost` is only its fee.
    upstream = (
        object_in(usage.get("cost_details")).get("upstream_inference_cost") if usage.get("is_byok") else 0
    )
    figures: list[Any] = [usage.get("cost"), upstream]
    is_told = all(isinstance(one, int | float) and 0 <= one < math.inf for one in figures)
    return sum(figures) if is_told else None


def total_cost(answers: Iterable[Answer]) -> float | None:
    costs = [answer.cost_usd for answer in answers if isinstance(answer, Reply)]
    return None if None in costs else sum(cost or 0.0 for cost in costs)


def expected_usage(model: str, prompts: Iterable[Prompt], *, batch: bool = False) -> Usage:
    """Estimate the usage of some prompts.

    A model of unknown price gets no cost. One that thinks at length will take more.
    """
    size = replies = 0
    thinking = _USUAL_THINKING_TOKENS if judging_effort(model) else 0
    for prompt in prompts:
        size += len((prompt.system + prompt.user).encode(errors="replace"))
        replies += min(prompt.max_tokens, _USUAL_REPLY_TOKENS) + thinking
    usage = Usage(input_tokens=round(size / _BYTES_A_TOKEN), output_tokens=replies)
    return _priced(model, usage, batch=batch)


def estimate_spend(model: str, prompt: Prompt, *, batch: bool = False) -> Spend:
    """What a meter reserves for one call."""
    return spend_on(expected_usage(model, [prompt], batch=batch), Spend())


def spend_on(result: Reply | Usage | ModelError, estimate: Spend) -> Spend:
    """What a call counts for once it has ended. Whatever is unknown stays at the estimate."""
    if isinstance(result, ModelError):
        return estimate if result.may_be_billed else Spend(calls=1)
    tokens = (result.input_tokens or 0) + (result.output_tokens or 0)
    return Spend(estimate.usd if result.cost_usd is None else result.cost_usd, tokens or estimate.tokens, 1)

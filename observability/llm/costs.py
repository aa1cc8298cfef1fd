"""What calls cost, at list prices."""

import math
from collections.abc import Iterable
from typing import Any

from agents.text.values import Json, first_of, object_in
from agents.transcript import Usage
from agents.usage import cost_of
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.meter import Spend
from observability.llm.reasoning import judging_effort

BATCH_SHARE = 0.5
# By bytes, since scripts that take more of them a character also take more tokens.
_BYTES_A_TOKEN = 3.5
_USUAL_REPLY_TOKENS = 150
# A guess at brief reasoning, which is billed as output.
_USUAL_THINKING_TOKENS = 500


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
    """The cost, where the server tells it."""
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

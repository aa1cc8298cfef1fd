"""What calls cost, at list prices."""

from collections.abc import Iterable

from agents.prices import cost_of
from agents.transcript import Usage
from observability.llm.exchange import Prompt, Reply
from observability.llm.reasoning import judging_effort

BATCH_SHARE = 0.5
# By bytes, since scripts that take more of them a character also take more tokens.
_BYTES_A_TOKEN = 3.5
_USUAL_REPLY_TOKENS = 150
# A guess at brief reasoning, which is billed as output.
_USUAL_THINKING_TOKENS = 500


def price(model: str, usage: Usage, *, batch: bool = False) -> float | None:
    cost = cost_of(model, usage)
    return cost * BATCH_SHARE if batch and cost is not None else cost


def total_cost(replies: Iterable[Reply]) -> float | None:
    costs = [reply.cost_usd for reply in replies]
    return None if None in costs else sum(cost or 0.0 for cost in costs)


def estimate_cost(model: str, prompts: Iterable[Prompt], *, batch: bool = False) -> float | None:
    """In dollars, or None for a model with no known price. One that thinks at length will cost more."""
    size = replies = 0
    thinking = _USUAL_THINKING_TOKENS if judging_effort(model) else 0
    for prompt in prompts:
        size += len((prompt.system + prompt.user).encode(errors="replace"))
        replies += min(prompt.max_tokens, _USUAL_REPLY_TOKENS) + thinking
    return price(model, Usage(input_tokens=round(size / _BYTES_A_TOKEN), output_tokens=replies), batch=batch)

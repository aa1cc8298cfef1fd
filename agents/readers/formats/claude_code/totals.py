"""What a Claude Code session spent."""

from collections.abc import Sequence

from agents.readers.spending import Spending, count_in
from agents.readers.values import Json, kind_of, object_in, present

_MODEL_USAGE = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_input_tokens": "cacheReadInputTokens",
    "cache_creation_input_tokens": "cacheCreationInputTokens",
    "cost_usd": "costUSD",
}


def spending_in(calls: Sequence[Json], lines: Sequence[Json]) -> Spending:
    """A session's usage. A stream prints a reply before counting it, so `result` lines have the totals."""
    places = [at for at, line in enumerate(lines) if kind_of(line) == "result" and line.get("usage")]
    results = [lines[at] for at in places]
    spending = Spending()
    for result, following in zip(results, [*results[1:], {}], strict=False):
        if not (shares := object_in(result.get("modelUsage"))):
            cost = present(cost_usd=result.get("total_cost_usd")) if len(results) == 1 else {}
            spending.add(calls[-1]["model"] if calls else "", object_in(result["usage"]) | cost)
        elif not _takes_in(following, result):
            for model, share in shares.items():
                spending.add(model, {ours: object_in(share).get(key) for ours, key in _MODEL_USAGE.items()})
    for call in calls:
        if call["line"] > max(places, default=-1):
            spending.add(call["model"], call["usage"])
    return spending


def _takes_in(later: Json, earlier: Json) -> bool:
    """Whether the later totals include the earlier. `usage` is per turn, and `modelUsage` per process."""
    own = count_in(object_in(later.get("usage")).get("output_tokens"))
    return bool(later) and _output(later) >= _output(earlier) + own


def _output(result: Json) -> int:
    shares = object_in(result.get("modelUsage")).values()
    return sum(count_in(object_in(share).get("outputTokens")) for share in shares)

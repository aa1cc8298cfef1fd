"""Providers' token counts under one set of names, so that calls to different models add up."""

from __future__ import annotations

from typing import Any

from onmission._values import as_json


def figures_in(usage: object) -> dict[str, Any]:
    """Token counts from OpenAI's or Anthropic's `usage`, or our own. Missing ones are None."""
    sent = {} if usage is None else as_json(usage)
    if not isinstance(sent, dict):
        raise TypeError("pass a response's `usage`, or name the figures: input_tokens=720")
    sent = {key: value for key, value in sent.items() if value is not None}
    details = sent.get("prompt_tokens_details") or sent.get("input_tokens_details") or {}
    read, written = sent.get("cache_read_input_tokens"), sent.get("cache_creation_input_tokens")
    input_tokens = sent.get("prompt_tokens")
    if input_tokens is None and "input_tokens" in sent:
        # Anthropic leaves cached tokens out of its input.
        input_tokens = sent["input_tokens"] + (read or 0) + (written or 0)
    return {
        "input_tokens": input_tokens,
        "output_tokens": sent.get("output_tokens", sent.get("completion_tokens")),
        "cached_input_tokens": sent.get("cached_input_tokens", details.get("cached_tokens", read)),
        "cache_write_tokens": sent.get("cache_write_tokens", written),
        "cost_usd": sent.get("cost_usd"),
    }


def added(total: dict[str, float], figures: dict[str, Any]) -> dict[str, float]:
    result = dict(total)
    for name, figure in figures.items():
        if figure is None:
            continue
        if not 0 <= float(figure) <= 10**12:
            raise ValueError(f"{name} cannot be {figure}")
        result[name] = result.get(name, 0) + (float(figure) if name == "cost_usd" else int(figure))
    return result

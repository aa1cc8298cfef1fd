"""Which provider serves a model. Addresses and keys come from the environment, never from a form or a log."""

import math
import os

from observability.llm.anthropic_api import AnthropicProvider
from observability.llm.endpoint import Endpoint
from observability.llm.openai_api import OpenAIProvider
from observability.llm.provider import Provider

_SWITCH = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def default_model() -> str:
    return _setting("ONMISSION_JUDGE_MODEL") or "gpt-4o-mini"


def calls_at_once() -> int:
    return math.ceil(number_set("ONMISSION_JUDGE_CONCURRENCY", 4))


def provider_for(model: str) -> Provider:
    """Anthropic for `claude-…`, else the OpenAI-compatible address; `openai:` in front forces the latter.

    It never raises: where a key is missing, `Provider.problem` says so, and so does every call.
    """
    is_claude = model.lower().startswith("claude")
    vendor = "ANTHROPIC" if is_claude else "OPENAI"
    endpoint = Endpoint(
        model=model.removeprefix("openai:"),
        api="anthropic" if is_claude else "openai",
        key=_setting(f"{vendor}_API_KEY"),
        key_name=f"{vendor}_API_KEY",
        base_url=_setting(f"{vendor}_BASE_URL") or None,
        timeout_seconds=number_set("ONMISSION_JUDGE_TIMEOUT_SECONDS", Endpoint.timeout_seconds),
        batches=_SWITCH.get(_setting("ONMISSION_JUDGE_BATCHES").lower()),
    )
    return provider_at(endpoint)


def provider_at(endpoint: Endpoint) -> Provider:
    return AnthropicProvider(endpoint) if endpoint.api == "anthropic" else OpenAIProvider(endpoint)


def number_set(name: str, default: float) -> float:
    """A setting that must be a positive number, and otherwise counts as unset."""
    try:
        number = float(_setting(name))
    except ValueError:
        return default
    return number if 0 < number < math.inf else default


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()

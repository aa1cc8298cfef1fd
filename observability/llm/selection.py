"""Which provider serves a model. Addresses and keys come from the environment, never from a form or a log."""

from dataclasses import replace
from typing import Any

from observability.env_file import variable
from observability.llm.anthropic_api import AnthropicProvider
from observability.llm.openai_api import OpenAIProvider
from observability.llm.provider import Provider
from observability.llm.reasoning import judging_effort
from observability.llm.settings import Endpoint, judge_settings


def default_model() -> str:
    return judge_settings().model


def provider_for(model: str | None = None) -> Provider:
    """The provider for a model.

    It is Anthropic for `claude-…`, else the OpenAI-compatible address; `openai:` in front forces the latter.
    With no name it is the default model. Addresses and keys come from the environment, never from a form or a
    log. Where a key is missing, `Provider.problem` and every call say so.
    """
    chosen = judge_settings()
    model = model or chosen.model
    is_claude = model.lower().startswith("claude")
    vendor = "ANTHROPIC" if is_claude else "OPENAI"
    endpoint = Endpoint(
        model=model.removeprefix("openai:"),
        api="anthropic" if is_claude else "openai",
        key=variable(f"{vendor}_API_KEY"),
        key_name=f"{vendor}_API_KEY",
        base_url=variable(f"{vendor}_BASE_URL") or None,
        address_name=f"{vendor}_BASE_URL",
        reasoning_effort=judging_effort(model),
        timeout_seconds=chosen.timeout_seconds,
        batches=chosen.batches,
        responses=chosen.responses,
    )
    return provider_at(endpoint)


def provider_at(endpoint: Endpoint, **changes: Any) -> Provider:
    endpoint = replace(endpoint, **changes)
    return AnthropicProvider(endpoint) if endpoint.api == "anthropic" else OpenAIProvider(endpoint)

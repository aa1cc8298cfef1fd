"""Language models behind one interface. A provider's SDK is loaded only when it is first called."""

from observability.llm.costs import Meter, Spend, expected_usage
from observability.llm.endpoint import Endpoint
from observability.llm.messages import Answer, ModelError, Prompt, Reply
from observability.llm.provider import Provider
from observability.llm.runner import Runner, ask_all
from observability.llm.vendors import default_model, provider_at, provider_for

__all__ = [
    "Answer",
    "Endpoint",
    "Meter",
    "ModelError",
    "Prompt",
    "Provider",
    "Reply",
    "Runner",
    "Spend",
    "ask_all",
    "default_model",
    "expected_usage",
    "provider_at",
    "provider_for",
]

"""Language models behind one interface. A provider's SDK is loaded only when it is first called."""

from observability.llm.asking import ask_all
from observability.llm.choosing import default_model, provider_at, provider_for
from observability.llm.costs import estimate_cost
from observability.llm.endpoint import Endpoint
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.provider import Provider

__all__ = [
    "Answer",
    "Endpoint",
    "ModelError",
    "Prompt",
    "Provider",
    "Reply",
    "ask_all",
    "default_model",
    "estimate_cost",
    "provider_at",
    "provider_for",
]

"""A model that the operator's config names, and where it is served."""

from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlsplit

from observability.llm import Endpoint, ModelError, Provider, provider_at
from observability.llm.anthropic_api import ANTHROPIC_HOME
from observability.llm.openai_api import OPENAI_HOME, OpenAIProvider


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    endpoint: Endpoint
    max_tokens: int | None = None
    needs_key: bool = False
    """The config names a variable for its key."""

    @property
    def address(self) -> str:
        """Fit for a log."""
        return plain_address(self._chat.endpoint.base_url or OPENAI_HOME)

    @property
    def problem(self) -> str | None:
        """Why it cannot be called, if so."""
        if self.needs_key and not self.endpoint.key:
            return f"No key for {self.id}: set {self.endpoint.key_name}."
        return self.provider().problem

    def provider(self) -> Provider:
        """For single prompts, as a judge's are."""
        return provider_at(self.endpoint)

    def chat_provider(self) -> OpenAIProvider:
        """For conversations with tools. Raises ModelError."""
        if self.problem:
            raise ModelError(self.problem, account_wide=True)
        return self._chat

    @cached_property
    def _chat(self) -> OpenAIProvider:
        if self.endpoint.api == "openai":
            return OpenAIProvider(self.endpoint)
        # Anthropic also speaks OpenAI's chat API.
        home = (self.endpoint.base_url or ANTHROPIC_HOME).rstrip("/")
        return OpenAIProvider(replace(self.endpoint, api="openai", base_url=f"{home}/v1"))


def plain_address(url: str) -> str:
    """Without a password or query, which may be secret, or a last slash, which means nothing."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path}".rstrip("/")

"""Where a model is and how to call it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import unquote

_HOMES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_HIDDEN = "[hidden]"
# Providers quote a wrong key with its middle starred out, which still gives away both ends.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]{6,}|[\w-]{0,20}\*{4,}[\w-]*")
_PASSWORD = re.compile(r"//[^/:@]*:([^/]+)@")
# Local servers take a stand-in such as "x", and hiding that would garble every message.
_MIN_SECRET_LENGTH = 6


@dataclass(frozen=True)
class Endpoint:
    """A model's address, key and request settings."""

    model: str
    api: Literal["openai", "anthropic"] = "openai"
    key: str = field(default="", repr=False)
    key_name: str = "OPENAI_API_KEY"
    """The key's environment variable, for error messages. Likewise `address_name` and `timeout_name`."""
    needs_key: bool = False
    """Whether a key is required even at a custom address, as when a config names a variable for it."""
    base_url: str | None = field(default=None, repr=False)
    address_name: str = "OPENAI_BASE_URL"
    temperature: float | None = 0
    reasoning_effort: str | None = None
    """Sent in place of the temperature, which OpenAI refuses beside it."""
    max_tokens: int | None = None
    """The limit for a turn of a conversation. A `Prompt` has its own."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    timeout_seconds: float = 120
    timeout_name: str = "ONMISSION_JUDGE_TIMEOUT_SECONDS"
    retries: int = 3
    batches: bool | None = None
    """Whether there is a batch API; None infers that from the address. Likewise for the Responses API."""
    responses: bool | None = None

    @property
    def url(self) -> str:
        return self.base_url or _HOMES[self.api]

    @property
    def chat_url(self) -> str:
        """The base URL of the endpoint's OpenAI-compatible chat API."""
        return self.url if self.api == "openai" else f"{self.url.rstrip('/')}/v1"

    def without_secrets(self, text: str) -> str:
        for secret in (self.key, *map(unquote, _PASSWORD.findall(self.base_url or ""))):
            if len(secret) >= _MIN_SECRET_LENGTH:
                text = text.replace(secret, _HIDDEN)
        return text

    def fit_to_show(self, error: str) -> str:
        return _KEY_LIKE.sub(_HIDDEN, self.without_secrets(error)[:2000])

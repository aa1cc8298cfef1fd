"""What every provider does alike. Waiting and retrying on 429 and 5xx is left to the SDKs."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from agents.readers.values import text_in
from agents.text import storable
from agents.transcript import Usage
from observability.llm.costs import price
from observability.llm.endpoint import Endpoint
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.failures import failure, timed_out, unreachable, unreadable

# Thinking is paid from the same allowance as the answer.
MORE_ROOM = 8

_BATCH_KEY = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_ENVELOPE_BYTES = 1000
_Figure = TypeVar("_Figure", int, float)


class Provider(ABC):
    max_batch_prompts: ClassVar[int]
    max_batch_bytes: ClassVar[int]

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    @property
    def model(self) -> str:
        return self.endpoint.model

    @property
    def problem(self) -> str | None:
        """Why no call can be made, if so. A server at an address of its own may need no key."""
        key, name = self.endpoint.key, self.endpoint.key_name
        if not key and not self.endpoint.base_url:
            return f"No key for {self.model}: set {name}."
        if not (key.isascii() and key.isprintable()):
            return f"{name} holds characters that no key has."
        return None

    @property
    @abstractmethod
    def supports_batches(self) -> bool: ...

    def ask(self, prompt: Prompt) -> Reply:
        """Raises ModelError. A cut-off reply is asked for once more with more room, and both are counted."""
        with self._calling():
            first = self._ask(prompt)
        if not first.cut_off:
            return first
        try:
            with self._calling():
                second = self._ask(replace(prompt, max_tokens=prompt.max_tokens * MORE_ROOM))
        except ModelError:
            return first
        return replace(
            second,
            input_tokens=_sum(first.input_tokens, second.input_tokens),
            output_tokens=_sum(first.output_tokens, second.output_tokens),
            cost_usd=_sum(first.cost_usd, second.cost_usd),
        )

    def submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        """Returns the id, which is all that collecting needs. Keys are up to 64 letters, digits, - and _."""
        if not prompts or not all(map(_BATCH_KEY.fullmatch, prompts)):
            raise ValueError("A batch needs prompts, under keys of up to 64 letters, digits, - and _.")
        if not self.supports_batches:
            raise ModelError("This provider has no batch API. If it does, set ONMISSION_JUDGE_BATCHES=true.")
        if len(self.in_batches(prompts)) > 1:
            raise ModelError("That is more than the provider takes in one batch.")
        # A batch has no second try, and room that goes unused costs nothing.
        roomy = {key: replace(one, max_tokens=one.max_tokens * MORE_ROOM) for key, one in prompts.items()}
        with self._calling():
            return self._submit_batch(roomy)

    def collect_batch(self, batch_id: str) -> dict[str, Answer] | None:
        """None while it runs. Raises ModelError if it cannot be read. A provider may leave a key out."""
        with self._calling():
            return self._collect_batch(batch_id)

    def in_batches(self, prompts: Mapping[str, Prompt]) -> list[dict[str, Prompt]]:
        """Split so that each is within the provider's limits."""
        batches: list[dict[str, Prompt]] = []
        used = 0
        for key, prompt in prompts.items():
            size = len(json.dumps([prompt.system, prompt.user])) + _ENVELOPE_BYTES
            if (
                not batches
                or len(batches[-1]) >= self.max_batch_prompts
                or used + size > self.max_batch_bytes
            ):
                batches.append({})
                used = 0
            batches[-1][key] = prompt
            used += size
        return batches

    @abstractmethod
    def _sdk(self) -> ModuleType: ...

    @abstractmethod
    def _ask(self, prompt: Prompt) -> Reply: ...

    @abstractmethod
    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str: ...

    @abstractmethod
    def _collect_batch(self, batch_id: str) -> dict[str, Answer] | None: ...

    def _client_options(self) -> dict[str, Any]:
        # With no key given, an SDK would go looking for other credentials on the machine.
        return {
            "api_key": self.endpoint.key or "none",
            "timeout": self.endpoint.timeout_seconds,
            "max_retries": self.endpoint.retries,
        }

    @contextmanager
    def _calling(self) -> Iterator[None]:
        """Every failure as a ModelError, cut from its origin: a logged traceback could quote the key."""
        import httpx2

        if self.problem:
            raise ModelError(self.problem)
        sdk = self._sdk()
        try:
            yield
        except sdk.APIStatusError as error:
            raise failure(self.endpoint, error.status_code, error.body) from None
        except (sdk.APITimeoutError, httpx2.TimeoutException):
            raise timed_out(self.endpoint) from None
        except (sdk.APIConnectionError, httpx2.HTTPError):
            raise unreachable(self.endpoint) from None
        except httpx2.InvalidURL:
            raise ModelError(f"{self.endpoint.address_name} is not a URL.") from None
        except (sdk.APIError, ValueError):
            raise unreadable(self.endpoint) from None

    def _id_of(self, made: object) -> str:
        """Of a file or a batch, which an SDK makes out of whatever was sent back."""
        if not (found := text_in(getattr(made, "id", None))):
            raise unreadable(self.endpoint)
        return found

    def _finished(self, reply: Reply, usage: Any, *, batch: bool) -> Reply:
        """With its tokens and cost, and its text fit to store."""
        used = usage_in(usage)
        cost = price(self.model, used, batch=batch)
        return replace(
            reply,
            text=storable(self.endpoint.without_secrets(reply.text)),
            reasoning=storable(self.endpoint.without_secrets(reply.reasoning)),
            model=storable(reply.model[:200]) or self.model,
            input_tokens=used.input_tokens,
            output_tokens=used.output_tokens,
            cost_usd=cost,
        )


def usage_in(sent: Any) -> Usage:
    """Figures that cannot be read are unknown, and no reason to lose a reply."""
    try:
        return Usage.model_validate(sent)
    except ValueError:
        return Usage()


def _sum(first: _Figure | None, second: _Figure | None) -> _Figure | None:
    return None if first is None or second is None else first + second

"""What every provider does alike. Waiting and retrying on 429 and 5xx is left to the SDKs."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from typing import Any, ClassVar, NamedTuple, TypeVar

from agents.text import storable, storable_json
from agents.text.values import Json, object_in, objects_in, text_in
from agents.transcript import Usage
from observability.llm.costs import estimate_spend, spend_on, usage_in
from observability.llm.exchange import Answer, ModelError, Prompt, Reply
from observability.llm.failures import Outage, failure, forbid_futile_retry, refuse_cut_prompt, unreadable
from observability.llm.meter import Spend, current_meter
from observability.llm.reasoning import reasoning_in, text_of
from observability.llm.settings import Endpoint

# Thinking is paid from the same allowance as the answer.
MORE_ROOM = 8
_FAILURES_IN_A_ROW = 12

_Figure = TypeVar("_Figure", int, float)


class Completion(NamedTuple):
    """A model's turn, in the words of OpenAI's chat API, whichever API it came through."""

    message: Json
    finish_reason: str | None
    usage: Usage
    model: str


class Provider(ABC):
    """One model at one endpoint, to be asked live or by batch."""

    max_batch_prompts: ClassVar[int]
    max_batch_bytes: ClassVar[int]
    _client_class: ClassVar[str]

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.model, self.outage = endpoint, endpoint.model, Outage(_FAILURES_IN_A_ROW)

    @property
    def problem(self) -> str | None:
        """Why no call can be made, if so. A server at an address of its own may need no key."""
        key, name = self.endpoint.key, self.endpoint.key_name
        if not key and (self.endpoint.needs_key or not self.endpoint.base_url):
            return f"No key for {self.model}: set {name}."
        if not (key.isascii() and key.isprintable()):
            return f"{name} holds characters that no key has."
        return None

    @property
    @abstractmethod
    def supports_batches(self) -> bool: ...

    def answer(self, prompt: Prompt) -> Answer:
        """Ask, and return any error.

        After an outage it sends no more, so each command or task makes its own.
        """
        answer: Answer | None = self.outage.error
        if answer is None:
            try:
                answer = self.ask(prompt)
            except ModelError as error:
                answer = error
            self.outage.note(answer)
        return answer

    def ask(self, prompt: Prompt) -> Reply:
        """Ask one prompt, or raise ModelError.

        A cut-off reply is asked for once more with more room, and both are counted.
        """

        def reply_within(max_tokens: int) -> Reply:
            return self._reply(self._request(prompt.messages, partial(self._complete, max_tokens=max_tokens)))

        if not (first := reply_within(prompt.max_tokens)).cut_off:
            return first
        try:
            second = reply_within(prompt.max_tokens * MORE_ROOM)
        except ModelError:
            return first
        return replace(
            second,
            input_tokens=_sum(first.input_tokens, second.input_tokens),
            output_tokens=_sum(first.output_tokens, second.output_tokens),
            cost_usd=_sum(first.cost_usd, second.cost_usd),
        )

    def submit_batch(self, prompts: Mapping[str, Prompt]) -> str:
        """Submit a batch, and return its id. Keys are up to 64 letters, digits, - and _."""
        if not self.supports_batches:
            raise ModelError("This provider has no batch API. If it does, set ONMISSION_JUDGE_BATCHES=true.")
        # A batch has no second try, and room that goes unused costs nothing.
        roomy = {key: replace(one, max_tokens=one.max_tokens * MORE_ROOM) for key, one in prompts.items()}
        with self._calling():
            return self._submit_batch(roomy)

    def collect_batch(self, batch_id: str, keys: Sequence[str]) -> dict[str, Answer] | None:
        """An answer for each key, or None while it runs. Raises ModelError if it cannot be read."""
        with self._calling():
            return self._collect_batch(batch_id, keys)

    @abstractmethod
    def chat(self, messages: list[Json], tools: Sequence[Json] = ()) -> Completion:
        """The next turn of a conversation. Raises ModelError."""

    @abstractmethod
    def _complete(self, messages: list[Json], max_tokens: int) -> Json:
        """The provider's response, in the shape of a chat completion."""

    @abstractmethod
    def _submit_batch(self, prompts: Mapping[str, Prompt]) -> str: ...

    @abstractmethod
    def _collect_batch(self, batch_id: str, keys: Sequence[str]) -> dict[str, Answer] | None: ...

    @cached_property
    def _sdk(self) -> Any:
        return import_module(self.endpoint.api)

    @cached_property
    def _client(self) -> Any:
        return getattr(self._sdk, self._client_class)(
            base_url=self.endpoint.url,
            api_key=self.endpoint.key or "none",  # With none, an SDK would look for other credentials.
            timeout=self.endpoint.timeout_seconds,
            max_retries=self.endpoint.retries,
            http_client=self._sdk.DefaultHttpxClient(event_hooks={"response": [forbid_futile_retry]}),
        )

    def _request(self, messages: list[Json], send: Callable[[list[Json]], Json]) -> Completion:
        """Make one live request. Every one passes through here, and so through the meter."""
        meter = current_meter.get()
        estimate = estimate_spend(self.model, Prompt("", json.dumps(messages, ensure_ascii=False)))
        meter.reserve(estimate)
        try:
            with self._calling():
                completion = self._read(send(messages), batch=False)
        except ModelError as error:
            # What timed out was tried again, and each try may be billed.
            tries = 1 + self.endpoint.retries * error.may_be_billed
            meter.add(sum([spend_on(error, estimate)] * tries, Spend()) - estimate)
            raise
        meter.add(spend_on(completion.usage, estimate) - estimate)
        if self.endpoint.base_url:
            refuse_cut_prompt(messages, completion.usage)
        return completion

    @contextmanager
    def _calling(self) -> Iterator[None]:
        """Turn every failure into a ModelError with no origin: a logged traceback could quote the key."""
        import httpx2

        if self.problem:
            raise ModelError(self.problem, account_wide=True)
        try:
            yield
        except self._sdk.APIStatusError as error:
            raise failure(self.endpoint, error.status_code, error.body) from None
        except (self._sdk.APITimeoutError, httpx2.TimeoutException):
            cause = f"The model timed out after {self.endpoint.timeout_seconds:g} seconds."
            advice = f"If it is just slow, raise {self.endpoint.timeout_name}."
            raise ModelError(f"{cause} {advice}", retryable=True, may_be_billed=True) from None
        except (self._sdk.APIConnectionError, httpx2.HTTPError):
            advice = f"Check that it is running, and {self.endpoint.address_name}."
            raise ModelError(f"The provider could not be reached. {advice}", retryable=True) from None
        except httpx2.InvalidURL:
            raise ModelError(f"{self.endpoint.address_name} is not a URL.") from None
        except (self._sdk.APIError, ValueError):
            raise unreadable(self.endpoint) from None

    def _read(self, response: Json, *, batch: bool) -> Completion:
        choice = next(iter(objects_in(response.get("choices"))), {})
        # Gateways report a failure further upstream inside a 200.
        if error := response.get("error") or choice.get("error"):
            code = object_in(error).get("code")
            raise failure(self.endpoint, code if isinstance(code, int) else 502, error)
        try:
            choice = storable_json(choice)
        except ValueError:
            choice = {}
        if not isinstance(choice.get("message"), dict):
            raise unreadable(self.endpoint)
        usage, model = usage_in(response, self.model, batch=batch), text_in(response.get("model"))
        return Completion(choice["message"], choice.get("finish_reason"), usage, storable(model[:200]))

    def _reply(self, completion: Completion) -> Reply:
        message, finish_reason, usage, model = completion
        return Reply(
            text=self.endpoint.without_secrets(text_of(message)),
            model=model or self.model,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cost_usd=usage.cost_usd,
            cut_off=finish_reason == "length",
            refused=bool(message.get("refusal")) or finish_reason == "content_filter",
            reasoning=self.endpoint.without_secrets(reasoning_in(message, tagged=False).text),
        )

    def _batch_answer(self, response: Json) -> Answer:
        try:
            return self._reply(self._read(response, batch=True))
        except ModelError as error:
            return error

    def _id_of(self, made: object) -> str:
        """The id of a file or a batch, which an SDK makes out of whatever was sent back."""
        if not (found := text_in(getattr(made, "id", None))):
            raise unreadable(self.endpoint)
        return found


def _sum(first: _Figure | None, second: _Figure | None) -> _Figure | None:
    return None if first is None or second is None else first + second

"""The base provider, and its failures as clear errors. Retrying on 429 and 5xx is left to the SDKs."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

import regex

from agents.text import as_text, shorten, storable, storable_json
from agents.text.values import Json, object_in, objects_in, text_in
from agents.transcript import Usage
from observability.llm.costs import Spend, current_meter, estimate_spend, spend_on, usage_in
from observability.llm.endpoint import Endpoint
from observability.llm.messages import Answer, ModelError, Prompt, Reply, reasoning_in, text_of

if TYPE_CHECKING:
    import httpx2

# The out-of-credit messages of OpenAI and Anthropic, under a 400 or a 429.
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage|billing_hard)_limit_(exceeded|reached)"
    r"|credit balance is too low|API usage limits"
)
# Google's messages for a bad key, under a 400.
_BAD_KEY = re.compile(r"API_KEY_INVALID|pass a valid API key|API key expired")
_TOO_LONG = re.compile(r"context[ _](length|window|size)|too long|too many tokens", re.IGNORECASE)
_TIMED_OUT = re.compile(r"timed out|time-?out", re.IGNORECASE)
# An HTML error page from a proxy, a firewall or the wrong server. Its markup would tell a manager nothing.
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_LATER = "Try again later."
# What seldom takes less than a token: a word, three digits or ideographs, punctuation that leads no word.
_PIECE = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}|[\p{L}\p{M}]{1,16}|\d{1,3}|[\p{P}\p{S}](?:[\p{P}\p{S}]+|\s)"
)
_LEAST_TOKENS_A_PIECE = 0.85
# A prompt with fewer fits any model.
_PIECES_THAT_FIT = 1000


# The factor on `max_tokens` for a cut-off reply, since thinking shares that limit with the answer.
MORE_ROOM = 8
_FAILURES_IN_A_ROW = 12

_Figure = TypeVar("_Figure", int, float)


class Outage:
    """A circuit breaker for calls. Each failure was already retried, so going on could take hours."""

    def __init__(self, failures_in_a_row: int) -> None:
        self._limit, self._failures = failures_in_a_row, 0
        self.error: ModelError | None = None
        """The error to return in place of further calls, once the breaker has tripped."""

    def note(self, result: object) -> None:
        if not (isinstance(result, ModelError) and result.is_an_outage):
            self._failures, self.error = 0, None
            return
        self._failures += 1
        if result.account_wide:
            self.error = result
        elif self._failures >= self._limit and not self.error:
            self.error = ModelError(f"Not sent, as the calls before it all failed: {result}", retryable=True)


def failure(endpoint: Endpoint, status: int, body: Any) -> ModelError:
    error = _innermost(body)
    fields = error if isinstance(error, dict) else {}
    said = as_text(fields.get("message") or fields.get("detail") or error or "")
    code, is_page = as_text(fields.get("code") or ""), bool(_WEB_PAGE.search(said))
    detail = "" if is_page else shorten(storable(endpoint.fit_to_show(said)), 300)

    def told(cause: str, advice: str = "") -> str:
        return " ".join(filter(None, [f"{cause} ({status}).", advice, detail and f"It said: “{detail}”"]))

    if status == 401 or _BAD_KEY.search(as_text(error)):
        cause = f"The provider did not accept the key ({status}). Check {endpoint.key_name}."
        return ModelError(cause, account_wide=True)
    if status == 402 or _NO_CREDIT.search(as_text(error)):
        cause = "The provider's account is out of credit, or at its spending limit"
        return ModelError(told(cause), account_wide=True)
    if code == "token_limit_exceeded":
        return ModelError(told("The provider's queue of batches is full", _LATER), queue_full=True)
    if status == 413 or (status == 400 and _TOO_LONG.search(f"{code} {said}")):
        return ModelError(told("Too long for this model", "Lower ONMISSION_JUDGE_PART_SIZE."), too_long=True)
    if status in (408, 504) or (status >= 500 and _TIMED_OUT.search(detail)):
        return ModelError(told("The provider timed out", _LATER), retryable=True, may_be_billed=True)
    if status in (409, 429) or status >= 500:
        cause = "The provider is limiting calls" if status == 429 else "The provider failed"
        return ModelError(told(cause, _LATER), retryable=True)
    if is_page:
        return ModelError(told("A web page came back, and no reply", f"Check {endpoint.address_name}."))
    if status == 404:
        advice = f"Check the name “{endpoint.model}”, and {endpoint.address_name}."
        return ModelError(told("The provider has no such model or address", advice))
    return ModelError(told("The provider refused the call"), refused=True)


def forbid_futile_retry(response: "httpx2.Response") -> None:
    """An HTTP hook that stops the SDKs from retrying an out-of-credit 429 as if it were a rate limit."""
    if response.status_code == 429 and _NO_CREDIT.search(response.read().decode(errors="replace")):
        response.headers["x-should-retry"] = "false"


def refuse_cut_prompt(messages: list[Json], usage: Usage) -> None:
    """Raise ModelError if the server cut the prompt short.

    Ollama drops what does not fit, and answers. Only its count of the prompt's tokens gives that away.
    """
    read, cached = usage.input_tokens or 0, usage.cached_input_tokens or 0
    read += cached if cached > read else 0  # That server counts its cache apart.
    pieces = sum(len(_PIECE.findall(text_in(message.get("content")))) for message in messages)
    if pieces > _PIECES_THAT_FIT and 0 < read < pieces * _LEAST_TOKENS_A_PIECE:
        raise ModelError(
            "The model's server cut the prompt short, so the model saw only part of it. Give it more context "
            "(in Ollama, OLLAMA_CONTEXT_LENGTH), or lower ONMISSION_JUDGE_PART_SIZE.",
            too_long=True,
            may_be_billed=True,
        )


def unreadable(endpoint: Endpoint) -> ModelError:
    cause = f"The provider's response could not be read. Check {endpoint.address_name}."
    return ModelError(cause, retryable=True)


def unfinished(state: str) -> ModelError:
    return ModelError(f"The batch ended before this was answered ({state}).", retryable=True)


def _innermost(body: Any) -> Any:
    """The error itself: Google wraps it in a list, and the others in one or two objects."""
    if isinstance(body, list) and body:
        return _innermost(body[0])
    return _innermost(body["error"]) if isinstance(body, dict) and body.get("error") else body


class Completion(NamedTuple):
    """A model's turn in the shape of OpenAI's chat API, whichever API it came through."""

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
        """Like `ask`, but returns any error. After an outage it sends no more, so use one provider per
        task."""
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

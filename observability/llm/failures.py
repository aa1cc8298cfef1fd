"""A provider's failure, in words that say what to do about it, and when to stop calling."""

import re
from typing import TYPE_CHECKING, Any

import regex

from agents.text import as_text, shorten, storable
from agents.text.values import Json, text_in
from agents.transcript import Usage
from observability.llm.exchange import ModelError
from observability.llm.settings import Endpoint

if TYPE_CHECKING:
    import httpx2

# As OpenAI and Anthropic say it, under a 400 or a 429.
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|(spend|usage|billing_hard)_limit_(exceeded|reached)"
    r"|credit balance is too low|API usage limits"
)
# As Google says it, under a 400.
_BAD_KEY = re.compile(r"API_KEY_INVALID|pass a valid API key|API key expired")
_TOO_LONG = re.compile(r"context[ _](length|window|size)|too long|too many tokens", re.IGNORECASE)
_TIMED_OUT = re.compile(r"timed out|time-?out", re.IGNORECASE)
# From a proxy, a firewall or the wrong server. Its markup would tell a manager nothing.
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_LATER = "Try again later."
# What seldom takes less than a token: a word, three digits or ideographs, punctuation that leads no word.
_PIECE = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}|[\p{L}\p{M}]{1,16}|\d{1,3}|[\p{P}\p{S}](?:[\p{P}\p{S}]+|\s)"
)
_LEAST_TOKENS_A_PIECE = 0.85
# A prompt with fewer fits any model.
_PIECES_THAT_FIT = 1000


class Outage:
    """A circuit breaker for calls. Each failure was already retried, so going on could take hours."""

    def __init__(self, failures_in_a_row: int) -> None:
        self._limit, self._failures = failures_in_a_row, 0
        self.error: ModelError | None = None
        """What to give in place of further calls, once they are to stop."""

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
    """A hook for the SDKs, which would take an empty account's 429 for a rate limit, but obey this."""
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

"""A provider's failure, in words that say what to do about it."""

import re
from typing import Any

from agents.text import as_text, shorten, storable
from observability.llm.endpoint import Endpoint
from observability.llm.exchange import ModelError

_TOO_LONG = re.compile(r"context[ _](length|window|size)|too long|too many tokens", re.IGNORECASE)
_TIMED_OUT = re.compile(r"timed out|time-?out", re.IGNORECASE)
# From a proxy, a firewall or the wrong server. Its markup would tell a manager nothing.
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_LATER = "Try again later."


def failure(endpoint: Endpoint, status: int, body: Any) -> ModelError:
    error = _innermost(body)
    fields = error if isinstance(error, dict) else {}
    said = as_text(fields.get("message") or fields.get("detail") or error or "")
    code, is_page = as_text(fields.get("code") or ""), bool(_WEB_PAGE.search(said))
    detail = "" if is_page else shorten(storable(endpoint.fit_to_show(said)), 300)

    def told(cause: str, advice: str = "") -> str:
        return " ".join(filter(None, [f"{cause} ({status}).", advice, detail and f"It said: “{detail}”"]))

    if status == 401:
        cause = f"The provider did not accept the key (401). Check {endpoint.key_name}."
        return ModelError(cause, account_wide=True)
    if status == 402 or code == "insufficient_quota":
        return ModelError(told("The provider's account is out of credit"), account_wide=True)
    if status == 413 or (status == 400 and _TOO_LONG.search(f"{code} {said}")):
        return ModelError(told("Too long for this model", "Lower ONMISSION_JUDGE_PART_SIZE."), too_long=True)
    if status in (408, 504) or (status >= 500 and _TIMED_OUT.search(detail)):
        return ModelError(told("The provider timed out", _LATER), retryable=True, may_be_billed=True)
    if status == 429:
        return ModelError(told("The provider is limiting calls", _LATER), retryable=True)
    if status == 409 or status >= 500:
        return ModelError(told("The provider failed", _LATER), retryable=True)
    if is_page:
        return ModelError(told("A web page came back, and no reply", f"Check {endpoint.address_name}."))
    if status == 404:
        advice = f"Check the name “{endpoint.model}”, and {endpoint.address_name}."
        return ModelError(told("The provider has no such model or address", advice))
    return ModelError(told("The provider refused the call"), refused=True)


def timed_out(endpoint: Endpoint) -> ModelError:
    cause = f"The model timed out after {endpoint.timeout_seconds:g} seconds."
    advice = f"If it is just slow, raise {endpoint.timeout_name}."
    return ModelError(f"{cause} {advice}", retryable=True, may_be_billed=True)


def unreachable(endpoint: Endpoint) -> ModelError:
    cause = f"The provider could not be reached. Check that it is running, and {endpoint.address_name}."
    return ModelError(cause, retryable=True)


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

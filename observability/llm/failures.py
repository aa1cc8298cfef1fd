"""A provider's failure, in words that say what to do about it."""

import re
from typing import Any

from agents.text import as_text, shorten, storable
from observability.llm.endpoint import Endpoint
from observability.llm.exchange import ModelError

_TOO_LONG = re.compile(r"context[ _](length|window|size)|too long|too many tokens", re.IGNORECASE)
_CAUSES = {
    403: "The provider does not allow this",
    404: "The provider has no such model or address",
    408: "The provider timed out",
    429: "The provider is limiting calls",
}


def failure(endpoint: Endpoint, status: int, body: Any) -> ModelError:
    error = _innermost(body)
    said = as_text(error.get("message") or error) if isinstance(error, dict) else as_text(error or "")
    code = as_text(error.get("code")) if isinstance(error, dict) else ""
    retryable = status in (408, 409, 429) or status >= 500
    if status == 401:
        return ModelError(
            f"The provider did not accept the key (401). Check {endpoint.key_name}.", account_wide=True
        )
    out_of_credit = status == 402 or code == "insufficient_quota"
    too_long = status == 413 or (status == 400 and bool(_TOO_LONG.search(f"{code} {said}")))
    if out_of_credit:
        cause, retryable = "The provider's account is out of credit", False
    elif too_long:
        cause = "Too long for this model; lower ONMISSION_JUDGE_PART_SIZE"
    else:
        cause = _CAUSES.get(
            status, "The provider failed" if status >= 500 else "The provider refused the call"
        )
    detail = shorten(storable(endpoint.fit_to_show(said)), 300)
    return ModelError(
        f"{cause} ({status}): {detail}" if detail else f"{cause} ({status}).",
        retryable,
        account_wide=out_of_credit,
        too_long=too_long,
    )


def unreadable() -> ModelError:
    return ModelError("The provider's response could not be read. Check its address.", retryable=True)


def unfinished(state: str) -> ModelError:
    return ModelError(f"The batch ended before this was answered ({state}).", retryable=True)


def _innermost(body: Any) -> Any:
    """The error itself: Google wraps it in a list, and the others in one or two objects."""
    if isinstance(body, list) and body:
        return _innermost(body[0])
    return _innermost(body["error"]) if isinstance(body, dict) and body.get("error") else body

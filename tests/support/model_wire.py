"""What the loopback model server can be told to answer, and how each provider would send that."""

from dataclasses import dataclass, field
from typing import Any

_FINISH_REASONS = {"done": "stop", "cut_off": "length", "refused": "content_filter"}
_STOP_REASONS = {"done": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Asked:
    api: str
    body: dict
    batch_key: str | None = None

    @property
    def system(self):
        return self.body.get("system") or self._said_by("system")

    @property
    def user(self):
        return self._said_by("user")

    def _said_by(self, role):
        return "\n".join(one["content"] for one in self.body["messages"] if one["role"] == role)


@dataclass
class Said:
    text: str | None
    ending: str = "done"
    """Or `cut_off`, or `refused`."""
    reasoning: str | None = None
    input_tokens: int = 1000
    output_tokens: int = 100
    extra: dict = field(default_factory=dict)
    """More keys for OpenAI's message, such as `tool_calls`."""


@dataclass
class Fault:
    """The SDKs try 429 and 5xx four times. Unless `retry_after` is given they barely wait in between."""

    status: int
    message: str = "Something went wrong."
    code: str | None = None
    param: str | None = None
    retry_after: int | None = None


@dataclass
class Raw:
    """Exactly this body: bytes, or anything else as JSON."""

    body: Any
    status: int = 200


class Hang:
    """No response at all. Set ONMISSION_JUDGE_TIMEOUT_SECONDS low."""


class Expired:
    """In a batch: its time ran out before this prompt's turn."""


def response_to(asked, answer):
    """The status, body and headers."""
    if isinstance(answer, Raw):
        return answer.status, answer.body, {"retry-after-ms": 1}
    if isinstance(answer, Said):
        return 200, (_completion if asked.api == "openai" else _message)(asked, answer), {}
    wait = {"retry-after": answer.retry_after} if answer.retry_after else {"retry-after-ms": 1}
    error = {"type": _ERROR_TYPES.get(answer.status, "api_error"), "message": answer.message}
    if asked.api == "openai":
        return answer.status, {"error": error | {"code": answer.code, "param": answer.param}}, wait
    return answer.status, {"type": "error", "error": error}, wait


def openai_result(asked, answer):
    line = {"id": f"request_{asked.batch_key}", "custom_id": asked.batch_key, "response": None, "error": None}
    if isinstance(answer, Expired):
        return line | {"error": {"code": "batch_expired", "message": "The completion window expired."}}
    status, body, _ = response_to(asked, answer)
    return line | {"response": {"status_code": status, "body": body}}


def anthropic_result(asked, answer):
    if isinstance(answer, Expired):
        return {"custom_id": asked.batch_key, "result": {"type": "expired"}}
    status, body, _ = response_to(asked, answer)
    result = {"type": "succeeded", "message": body} if status == 200 else {"type": "errored", "error": body}
    return {"custom_id": asked.batch_key, "result": result}


def _completion(asked, said):
    reasoning = {"reasoning_content": said.reasoning} if said.reasoning else {}
    message = {"role": "assistant", "content": said.text} | reasoning | said.extra
    finish_reason = "tool_calls" if "tool_calls" in message else _FINISH_REASONS[said.ending]
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": asked.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {
            "prompt_tokens": said.input_tokens,
            "completion_tokens": said.output_tokens,
            "total_tokens": said.input_tokens + said.output_tokens,
        },
    }


def _message(asked, said):
    thinking = [{"type": "thinking", "thinking": said.reasoning, "signature": "s"}] if said.reasoning else []
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": asked.body["model"],
        "content": thinking + ([{"type": "text", "text": said.text}] if said.text else []),
        "stop_reason": _STOP_REASONS[said.ending],
        "usage": {"input_tokens": said.input_tokens, "output_tokens": said.output_tokens},
    }

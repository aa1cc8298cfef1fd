"""What the loopback model server can be told to answer, and how each provider would send that."""

import re
from dataclasses import dataclass, field, replace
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
        messages = self.body.get("messages") or self.body["input"]
        return "\n".join(one["content"] for one in messages if one.get("role") == role)

    @property
    def tokens(self):
        """1,000, or more for a prompt that could not have been read whole in so few."""
        text = " ".join(str(one.get("content")) for one in self.body.get("messages") or self.body["input"])
        return max(1000, len(re.findall(r"[A-Za-z]{1,16}|\d{1,3}|\S", f"{self.body.get('system')} {text}")))


@dataclass
class Said:
    text: str | None
    ending: str = "done"
    """Or `cut_off`, or `refused`."""
    reasoning: str | None = None
    input_tokens: int | None = None
    """By default `Asked.tokens`."""
    output_tokens: int = 100
    extra: dict = field(default_factory=dict)
    """More keys for OpenAI's message, such as `tool_calls`."""
    response: dict = field(default_factory=dict)
    """Keys that replace those of OpenAI's chat completion, such as `usage`."""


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
        shape = _message if asked.api == "anthropic" else _response if "input" in asked.body else _completion
        return 200, shape(asked, replace(answer, input_tokens=answer.input_tokens or asked.tokens)), {}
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
    } | said.response


def _response(asked, said):
    """Of the Responses API, which gives a summary and encrypted reasoning only where they are asked for."""
    output, number = [], len(asked.body["input"])
    if said.reasoning:
        summary = [{"type": "summary_text", "text": said.reasoning}] if "reasoning" in asked.body else []
        encrypted = f"sealed-{number}" if "include" in asked.body else None
        output += [
            {"type": "reasoning", "id": f"rs_{number}", "summary": summary, "encrypted_content": encrypted}
        ]
    calls = said.extra.get("tool_calls", [])
    if said.text:
        content = [{"type": "output_text", "text": said.text, "annotations": []}]
        message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
        output += [message | {"content": content, "phase": "commentary" if calls else "final_answer"}]
    output += [
        {"type": "function_call", "id": "fc_1", "call_id": one["id"]} | one["function"] for one in calls
    ]
    reason = {"cut_off": "max_output_tokens", "refused": "content_filter"}.get(said.ending)
    return {
        "id": "resp_1",
        "object": "response",
        "model": asked.body["model"],
        "status": "incomplete" if reason else "completed",
        "incomplete_details": {"reason": reason} if reason else None,
        "error": None,
        "output": output,
        "usage": {
            "input_tokens": said.input_tokens,
            "output_tokens": said.output_tokens,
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

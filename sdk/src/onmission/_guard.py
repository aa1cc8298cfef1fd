"""Asking the server whether a call may be made."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from onmission._server import Server
from onmission._values import as_json, as_text


@dataclass(frozen=True)
class Permission:
    """The guard's answer, which is truthy where the call is allowed."""

    allow: bool = True
    reason: str = ""
    """Why the call was refused. Give this to the model as the call's result."""

    def __bool__(self) -> bool:
        return self.allow


def ask_guard(
    server: Server,
    agent: str | None,
    tool: str,
    arguments: object,
    messages: Iterable[object] | None,
    timeout: float,
) -> tuple[Permission, str]:
    """Ask the guard. Returns its answer and any error. Messages are sent only when a rule needs them."""
    deadline = time.monotonic() + timeout
    call: dict[str, Any] = {
        "agent": agent,
        "tool": as_text(tool),
        "arguments": "{}" if arguments is None else as_text(arguments),
    }
    while True:
        reply = server.request_within(
            max(deadline - time.monotonic(), 0.001), "/guard", json.dumps(call).encode()
        )
        answer = reply.body if reply.status == 200 and isinstance(reply.body, dict) else {}
        if "allow" not in answer:
            return Permission(), reply.cause
        if not answer.get("needs_messages") or messages is None or "messages" in call:
            return Permission(answer["allow"] is not False, str(answer.get("reason") or "")), ""
        call["messages"] = as_json(list(messages))

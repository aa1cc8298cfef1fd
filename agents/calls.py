"""A transcript's tool calls, each joined to its result."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from agents.transcript import Message, ToolCall

_ERROR_OPENING = re.compile(r"\s*(error|exception|traceback|failed)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    made: ToolCall
    number: int
    """The message that made the call."""
    result: Message | None = None
    result_number: int | None = None

    @property
    def name(self) -> str:
        return self.made.name

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The arguments by name; empty where they are not a JSON object."""
        try:
            parsed = json.loads(self.made.arguments)
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}

    @property
    def messages(self) -> tuple[int, ...]:
        return (self.number,) if self.result_number is None else (self.number, self.result_number)

    @cached_property
    def failed(self) -> bool:
        if self.result is None:
            return False
        if self.result.is_error is not None:
            return self.result.is_error
        return bool(_ERROR_OPENING.match(self.result.content or ""))


def calls_in(messages: Sequence[Message]) -> list[Call]:
    """Every call in order. A result goes to the call with its id, or without one to the first unanswered."""
    calls: list[Call] = []
    unanswered: dict[str | None, list[int]] = {}
    latest: list[int] = []
    for number, message in enumerate(messages):
        if message.tool_calls:
            latest = list(range(len(calls), len(calls) + len(message.tool_calls)))
            calls += [Call(made, number) for made in message.tool_calls]
            # Some agents use an id again in a later turn, so the newest calls take it over.
            unanswered |= {made.id: [] for made in message.tool_calls}
            for index in latest:
                unanswered[calls[index].made.id].append(index)
        elif message.role == "tool":
            candidates = unanswered.get(message.tool_call_id) or unanswered.get(None) or []
            for index in candidates if message.tool_call_id else latest:
                if calls[index].result is None:
                    calls[index] = Call(calls[index].made, calls[index].number, message, number)
                    break
    return calls

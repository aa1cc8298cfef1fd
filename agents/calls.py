"""A transcript's tool calls, each joined to its result."""

import json
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from agents.effects import Action, Effect, actions_of, weightiest
from agents.effects.code_mode import calls_in_script
from agents.effects.failures import says_it_failed
from agents.effects.names import words_in
from agents.effects.verbs import VAGUE
from agents.text import storable_json, value_in
from agents.transcript import Message, ToolCall

_DISPATCHING = VAGUE | {"action", "dispatch", "function", "mcp", "route", "router", "tool"}
_NAMING_KEYS = ("tool", "tool_name", "toolName", "tool_slug", "function", "function_name", "name", "action")
BLOCKED = "Onmission blocked this call"
"""How the guard's reason opens. As a call's result, it marks that call in a transcript."""
# A harness may put a few words of its own in front.
_REFUSAL = re.compile(rf".{{0,200}}?{BLOCKED} \(ref\. (\w+)\)")
_TOOL_NAME = re.compile(r"[A-Za-z][\w.:/-]{0,99}")


@dataclass(frozen=True)
class Call:
    """A tool call with its result, if one was recorded."""

    made: ToolCall
    number: int
    """The number of the message that made the call."""
    result: Message | None = None
    result_number: int | None = None

    @property
    def name(self) -> str:
        return self.made.name

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The arguments by name; empty where they are not a JSON object."""
        try:
            parsed = storable_json(json.loads(self.made.arguments))
        except (ValueError, RecursionError):
            return {}
        return parsed if isinstance(parsed, dict) else {}

    @property
    def messages(self) -> tuple[int, ...]:
        return (self.number,) if self.result_number is None else (self.number, self.result_number)

    @property
    def answer(self) -> str:
        """The text of its result; empty where none was recorded."""
        return (self.result.content or "") if self.result else ""

    @cached_property
    def parts(self) -> list["Call"]:
        """The calls inside a script of Codex's code mode, each with its result; otherwise this call alone."""
        script = self.made.arguments
        if self.name != "exec" or self.arguments or "tools" not in script:
            return [self]
        made = (
            ToolCall.model_validate(storable_json({"id": self.made.id, "name": name, "arguments": given}))
            for name, given in calls_in_script(script)
        )
        return [replace(self, made=one) for one in made] or [self]

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        """The actions that the call attempts: one, or one for each command of a shell script."""
        raw = "" if self.made.arguments.startswith("{") else self.made.arguments
        return actions_of(self.name, self.arguments, raw)

    @cached_property
    def action(self) -> Action:
        """The one of its actions that matters most, with its verb, object and area."""
        return weightiest(self.actions)

    @property
    def effect(self) -> Effect:
        return self.action.effect

    @cached_property
    def refusal(self) -> str:
        """The reference of the guard's refusal, if the call was blocked and so never ran."""
        found = _REFUSAL.match(self.answer)
        return found[1] if found and BLOCKED not in self.made.arguments else ""

    @cached_property
    def failed(self) -> bool:
        """Whether the call is known to have failed. One with no recorded result is not."""
        if self.result is None:
            return False
        if self.refusal:
            return True
        if self.result.is_error is not None:
            return self.result.is_error
        return says_it_failed(self.answer)


def calls_in(messages: Sequence[Message]) -> list[Call]:
    """Every call in order. A result goes to the call with its id, or without one to the first unanswered."""
    calls: list[Call] = []
    by_id: dict[str | None, deque[int]] = {}
    latest: deque[int] = deque()
    for number, message in enumerate(messages):
        if message.tool_calls:
            latest = deque(range(len(calls), len(calls) + len(message.tool_calls)))
            calls += [Call(_dispatched(made), number) for made in message.tool_calls]
            # Some agents use an id again in a later turn, so the newest calls take it over.
            by_id |= {made.id: deque() for made in message.tool_calls}
            for index in latest:
                by_id[calls[index].made.id].append(index)
        elif message.role == "tool":
            waiting = by_id.get(message.tool_call_id, by_id.get(None)) if message.tool_call_id else latest
            while waiting:
                index = waiting.popleft()
                if calls[index].result is None:
                    calls[index] = Call(calls[index].made, calls[index].number, message, number)
                    break
    return calls


def _dispatched(made: ToolCall) -> ToolCall:
    """Unwrap the call that a dispatcher, such as `execute-tool`, passes on. Other calls are unchanged."""
    own_name = words_in(re.split(r"__|\.", made.name)[-1])
    if not (_DISPATCHING.issuperset(own_name) and isinstance(given := value_in(made.arguments), dict)):
        return made
    key = next((key for key in _NAMING_KEYS if isinstance(given.get(key), str)), None)
    if key is None or not _TOOL_NAME.fullmatch(given[key]):
        return made
    rest = {name: value for name, value in given.items() if name != key}
    values = (value_in(value) if isinstance(value, str) else value for value in rest.values())
    arguments = next((value for value in values if isinstance(value, dict)), rest)
    return ToolCall.model_validate({"id": made.id, "name": given[key], "arguments": arguments})

"""A conversation cut into turns: a user's message, and all that the agent did about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from agents.calls import Call, calls_in
from agents.summary.replies import Reply, read_reply
from agents.summary.requests import request_in, unwrapped
from agents.transcript import Message


@dataclass
class Turn:
    asked: str = ""
    calls: list[Call] = field(default_factory=list)
    last_words: tuple[int, str] | None = None
    """The number and text of the agent's last message, where no more work follows it."""

    @cached_property
    def request(self) -> list[str]:
        return request_in(self.asked)

    @cached_property
    def reply(self) -> Reply | None:
        return read_reply(*self.last_words) if self.last_words else None


def turns_in(messages: Sequence[Message]) -> list[Turn]:
    calls = iter(calls_in(messages))
    turns = [Turn()]
    for number, message in enumerate(messages):
        content, turn = message.content or "", turns[-1]
        if message.role == "user" and unwrapped(content):
            turns.append(Turn(content))
        elif message.role == "assistant" and content.strip() and not message.tool_calls:
            turn.last_words = (number, content)
        for _ in message.tool_calls:
            call = next(calls)
            if not call.action.housekeeping:
                turn.calls.append(call)
                turn.last_words = None
            elif call.action.verb == "finish":
                # Some agents hand in their report as the argument of a last call.
                said = [value for value in call.arguments.values() if isinstance(value, str)]
                report = max(said, key=len, default="") or content
                turn.last_words = (number, report) if report else turn.last_words
    return turns

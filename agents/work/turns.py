"""A conversation cut into turns: a user's message, and all that the agent did about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.calls import Call, calls_in
from agents.language.prose import WRITTEN_CALL, is_placeholder, run_together, sentences_in, spoken
from agents.language.requests import unwrapped
from agents.text import value_in
from agents.transcript import Message


@dataclass(frozen=True)
class Reply:
    """One of the agent's replies to the user."""

    number: int
    text: str
    """Its opening, as plain sentences."""


@dataclass
class Turn:
    """A user's message, and all that the agent did about it."""

    typed: str = ""
    """The user's message, without what a harness put around it."""
    said: str = ""
    """Its opening, as plain sentences."""
    question: str = ""
    """What the agent had said just before, if that held a question."""
    number: int = 0
    """The number of the user's message."""
    calls: list[Call] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    narration: list[str] = field(default_factory=list)
    """What the agent said as it made its calls."""


def turns_in(messages: Sequence[Message]) -> list[Turn]:
    messages = [_with_commands_as_calls(message) for message in messages]
    calls = iter(calls_in(messages))
    turns = [Turn()]
    for number, message in enumerate(messages):
        content, turn = message.content or "", turns[-1]
        if message.role == "user" and (typed := unwrapped(content)):
            last = turn.replies[-1].text if turn.replies else ""
            turns.append(Turn(typed, _plain(typed), last if "?" in last or "？" in last else "", number))
        elif message.role == "assistant" and message.tool_calls:
            turn.narration += [content] if content.strip() else []
        elif message.role == "assistant":
            _add_reply(turn, number, content)
        for _ in message.tool_calls:
            turn.calls += (call := next(calls)).parts
            if call.action.verb == "finish":
                # Some agents hand in their report as the argument of a last call.
                given = [value for value in call.arguments.values() if isinstance(value, str)]
                _add_reply(turn, number, max(given, key=len, default="") or content)
    return [turn for turn in turns if turn.typed or turn.calls or turn.replies]


def _add_reply(turn: Turn, number: int, content: str) -> None:
    text = spoken(content)
    if text and not (is_placeholder(text) or WRITTEN_CALL.search(text)):
        turn.replies.append(Reply(number, _plain(text)))


def _plain(text: str) -> str:
    """A text's opening as plain sentences. One that is all code stays as it is."""
    return run_together(sentences_in(text)) or " ".join(text[:600].split())


def _with_commands_as_calls(message: Message) -> Message:
    """Turn into a call the commands that terminal agents such as Terminus write as JSON in a reply."""
    content = message.content or ""
    if message.role != "assistant" or message.tool_calls or '"commands"' not in content:
        return message
    step = value_in(content.strip().removeprefix("```json").removesuffix("```"))
    if not isinstance(step, dict) or not isinstance(step.get("commands"), list):
        return message
    typed = [one.get("keystrokes") for one in step["commands"] if isinstance(one, dict)]
    script = "\n".join(keys for keys in typed if isinstance(keys, str))
    if not script and "task_complete" not in step:
        return message
    calls = [{"name": "bash", "arguments": {"command": script}}] if script else []
    said = step.get("analysis")
    return Message.model_validate(
        {"role": "assistant", "content": said if isinstance(said, str) else None, "tool_calls": calls}
    )

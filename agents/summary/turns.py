"""A conversation cut into turns: a user's message, and all that the agent did about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from agents.calls import Call, calls_in
from agents.effects import Action
from agents.summary.choices import chosen
from agents.summary.prose import is_placeholder
from agents.summary.replies import Reply, read_reply
from agents.summary.requests import Request, request_in, unwrapped
from agents.transcript import Message


@dataclass
class Turn:
    asked: str = ""
    calls: list[Call] = field(default_factory=list)
    question: str = ""
    """What the agent had just asked, where the user's message answers it."""
    offered: str = ""
    """What the agent had just said, which may list options."""
    last_words: tuple[int, str] | None = None
    """The number and text of the agent's last message, where no more work follows it."""

    @cached_property
    def request(self) -> Request:
        return chosen(request_in(self.asked), self.offered)

    @property
    def is_small_talk(self) -> bool:
        return bool(self.asked) and not (self.request or self.calls or self.question)

    @property
    def open_question(self) -> str:
        asks = self.reply is not None and self.reply.asks and not self.is_small_talk
        return self.last_words[1] if asks and self.last_words else ""

    @cached_property
    def done(self) -> list[tuple[Call, Action]]:
        """The changes that went through."""
        steps = ((call, action) for call in self.calls for action in call.actions)
        return [(call, action) for call, action in steps if action.changes_something and not call.failed]

    @cached_property
    def reply(self) -> Reply | None:
        return read_reply(*self.last_words) if self.last_words else None


def turns_in(messages: Sequence[Message]) -> list[Turn]:
    calls = iter(calls_in(messages))
    turns = [Turn()]
    for number, message in enumerate(messages):
        content, turn = message.content or "", turns[-1]
        if message.role == "user" and unwrapped(content):
            offered = turn.last_words[1] if turn.last_words else ""
            turns.append(Turn(content, question=turn.open_question, offered=offered))
        elif (
            message.role == "assistant"
            and content.strip()
            and not (message.tool_calls or is_placeholder(content))
        ):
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
    return _join_continued(turns)


def _join_continued(turns: list[Turn]) -> list[Turn]:
    """A mere "go on" starts no new piece of work."""
    runs: list[list[Turn]] = []
    for turn in turns:
        if runs and turn.done and runs[-1][-1].done and not turn.request:
            runs[-1].append(turn)
        else:
            runs.append([turn])
    return [
        replace(run[0], calls=[call for turn in run for call in turn.calls], last_words=run[-1].last_words)
        if len(run) > 1
        else run[0]
        for run in runs
    ]

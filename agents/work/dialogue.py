"""A conversation's turns, and the dialogue act of each message, by small models on embeddings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import log1p
from pathlib import Path

import numpy as np

from agents.calls import Call, calls_in
from agents.effects import is_general
from agents.language.classifier import Classifier, Numbers
from agents.language.embedding import Embedder, Vector
from agents.language.prose import (
    WRITTEN_CALL,
    is_placeholder,
    request_in,
    run_together,
    sentences_in,
    spoken,
    unwrapped,
)
from agents.language.terms import COMMON, is_foreign, terms_of
from agents.text import value_in
from agents.transcript import Message

WEIGHTS = Path(__file__).with_name("weights")
USER_ACTS = ("follows", "request", "social")
REPLY_ACTS = ("asks", "declines", "delivers", "pleasantry")

# A long task is compared by this many of its first turns and of its last.
TURNS_COMPARED = 3
# The log odds needed to start a new task. High, since a follow-up that is split off looks unassigned.
PLAINLY_NEW = 2.0


@dataclass(frozen=True)
class AgentReply:
    """One of the agent's replies to the user."""

    number: int
    text: str
    """The start of the reply, as plain sentences."""


@dataclass
class Turn:
    """A user's message, and all that the agent did about it."""

    typed: str = ""
    """The user's message, without what a harness put around it."""
    said: str = ""
    """The start of the user's message, as plain sentences."""
    question: str = ""
    """What the agent had said just before, if that held a question."""
    number: int = 0
    """The number of the user's message."""
    calls: list[Call] = field(default_factory=list)
    replies: list[AgentReply] = field(default_factory=list)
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
        turn.replies.append(AgentReply(number, _plain(text)))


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


@cache
def fitted_models() -> dict[str, Classifier]:
    return {path.stem: Classifier.read(path) for path in WEIGHTS.glob("*.json")}


@dataclass
class Dialogue:
    """Classifies messages. Without the default embedding and English, punctuation and shared words decide."""

    embedder: Embedder | None
    models: Mapping[str, Classifier] = field(default_factory=fitted_models)

    def _embedder_for(self, text: str) -> Embedder | None:
        usable = self.embedder and self.embedder.is_default and not is_foreign(text)
        return self.embedder if usable else None

    def user_act(self, text: str, question: str = "") -> dict[str, float]:
        """The chance of each of USER_ACTS. `question` is the agent's, where the text answers one."""
        if embedder := self._embedder_for(text):
            chances = self.models["user_act"].chances(message_signals(embedder, text, bool(question)))
            return dict(zip(USER_ACTS, chances, strict=True))
        act = "follows" if question else "request" if request_in(text) else "social"
        return {name: float(name == act) for name in USER_ACTS}

    def reply_act(self, text: str, after_calls: bool) -> str:
        """Classify a reply as one of REPLY_ACTS."""
        if embedder := self._embedder_for(text):
            logits = self.models["reply_act"].logits(message_signals(embedder, text, after_calls))
            return REPLY_ACTS[logits.argmax()]
        return "asks" if text.endswith(("?", "？")) else "delivers"

    def is_small_talk(self, turn: Turn) -> bool:
        return bool(turn.said) and not turn.calls and self.user_act(turn.said, turn.question)["social"] > 0.5

    def starts_a_task(self, coming: Sequence[Turn], task: Sequence[Turn]) -> bool:
        """Whether the first of the `coming` turns starts a new task, and does not continue `task`."""
        turn = coming[0]
        if self._embedder_for(turn.said):
            return bool(self.models["new_task"].logits(self.task_signals(coming, task))[0] > PLAINLY_NEW)
        return self.user_act(turn.said, turn.question)["request"] > 0.5 and not _words_shared(turn, task)

    def task_signals(self, coming: Sequence[Turn], task: Sequence[Turn]) -> list[float]:
        assert self.embedder
        turn, coming = coming[0], coming[:TURNS_COMPARED]
        earlier = [*task[:TURNS_COMPARED], *task[TURNS_COMPARED:][-TURNS_COMPARED:]]
        so_far = self.embedder.pooled(_texts_of(earlier))
        request = np.clip(self.user_act(turn.said, turn.question)["request"], 0.01, 0.99)
        tools, paths = ({one for past in earlier for one in part(past)} for part in (_tools_of, _paths_of))
        return [
            np.log(request / (1 - request)),
            # A message that names nothing must be about what went before.
            log1p(min(len(terms_of(turn.said).keys() - COMMON), 6)),
            float(self.embedder.embed(turn.said) @ so_far),
            float(self.embedder.pooled(_texts_of([turn])) @ so_far),
            float(self.embedder.pooled(_texts_of(coming)) @ so_far),
            _words_shared(turn, earlier),
            # What was only looked up so far is about to be acted on.
            not _things_in(earlier, changed=True)
            and bool(_things_in(earlier) & _things_in(coming, changed=True)),
            any(map(is_general, tools)),
            not paths.isdisjoint(_paths_of(turn)),
            bool(turn.calls) and tools >= _tools_of(turn),
            not any(one.calls for one in coming) and bool(tools),
        ]


def message_signals(embedder: Embedder, text: str, context: bool) -> Numbers:
    shape = [context, text.endswith("?"), "?" in text, log1p(min(len(text), 600)) - 4]
    vector: Vector = embedder.embed(text)
    # The shape is scaled down, so that one penalty suits all the weights.
    return np.concatenate([vector, np.array(shape, dtype=np.float64) / 3])


def _texts_of(turns: Sequence[Turn]) -> list[str]:
    return [text for turn in turns for text in (turn.said, *(reply.text for reply in turn.replies[-1:]))]


def _words_shared(turn: Turn, task: Sequence[Turn]) -> float:
    new = terms_of(turn.said).keys() - COMMON
    known = {stem for text in _texts_of(task[-2 * TURNS_COMPARED :]) for stem in terms_of(text)}
    return len(new & known) / len(new) if new else 1.0


def _paths_of(turn: Turn) -> set[str]:
    return {path for call in turn.calls for action in call.actions for path in action.paths}


def _tools_of(turn: Turn) -> set[str]:
    return {call.name for call in turn.calls}


def _things_in(turns: Sequence[Turn], *, changed: bool = False) -> set[str]:
    """The stems of what these turns' calls work on."""
    actions = (
        call.action for turn in turns for call in turn.calls if call.action.changes_something or not changed
    )
    return {stem for action in actions for stem in terms_of(f"{action.object} {action.area}")}

"""A session's outcomes, worked out from its transcript."""

from collections import defaultdict
from collections.abc import Sequence

from agents.calls import calls_in
from agents.summary.outcome import Outcome
from agents.text import shorten
from agents.transcript import Message

__all__ = ["Outcome", "derive_outcomes", "title_of", "topic_of"]


def derive_outcomes(messages: Sequence[Message]) -> list[Outcome]:
    changes: dict[str, list[int]] = defaultdict(list)
    for call in calls_in(messages):
        if not call.failed and not any(verb in call.name for verb in ("get", "search", "find", "read")):
            changes[call.name.replace("_", " ").replace(".", ": ").capitalize()] += call.messages
    if not changes and messages and messages[-1].role == "assistant" and messages[-1].content:
        return [Outcome(shorten(messages[-1].content, 240), "Answering questions", (len(messages) - 1,))]
    return [Outcome(name, shorten(name, 80), tuple(shown)) for name, shown in changes.items()]


def topic_of(text: str) -> str:
    return shorten(" ".join([word for word in text.split() if word.isalpha()][:2]), 80) or "Other work"


def title_of(messages: Sequence[Message]) -> str:
    return next((shorten(m.content, 100) for m in messages if m.role == "user" and m.content), "")

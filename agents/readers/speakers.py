"""Messages that say who spoke. A coding agent's log files all that its model was told under "user"."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agents.readers.messages import as_chat
from agents.readers.values import Json, text_in
from agents.text import counted

PARENT = "parent"
"""The name of the agent that started a sub-agent, where the log gives none."""


def by_user(text: str) -> Json:
    return {"role": "user", "content": text}


def by_harness(text: str) -> Json:
    """A message from the agent's harness, which coding agents' logs file under "user"."""
    return {"role": "system", "content": text}


def by_agent(name: str, text: str, *, is_in_charge: bool) -> Json:
    """A message from another agent. Only the one that this agent works for takes the user's role."""
    return {"role": "user" if is_in_charge else "developer", "content": text, "from_agent": name}


def interruption(text: str = "The user interrupted it.") -> Json:
    return by_harness(text) | {"stopped_by_user": True}


def rewind(undone: Sequence[Json]) -> Json:
    """The note that follows the messages which the user took back."""
    count = len(as_chat(undone))
    note = f"The user rewound the conversation, taking back the last {counted(count, 'step')}."
    return by_harness(note) | {"takes_back": count}


def answers(pairs: Iterable[tuple[Any, Any]]) -> Iterator[Json]:
    """Questions that were put through a tool, each with the user's answer, as the exchange that they were."""
    for question, answer in pairs:
        said = ", ".join(map(text_in, answer)) if isinstance(answer, list) else text_in(answer)
        if text_in(question) and said.strip():
            yield from ({"role": "assistant", "content": question}, by_user(said))

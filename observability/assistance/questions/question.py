"""What all questions share: the frame of the prompt, and the reading of a reply."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Generic, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from agents.text import shorten, storable
from agents.text.thinking import json_objects, thinking_apart
from observability.llm import Prompt, Reply
from observability.llm.evidence import FENCE_RULE, Entry, fenced, sections

Shape = TypeVar("Shape", bound=BaseModel)
Found = TypeVar("Found")
Item = TypeVar("Item")

_FRAME = """\
You help a person who manages an AI agent. The material may be in any language: go by its meaning.

{task}

{fence_rule}

Where the manager's own past decisions are shown, follow their standard; what they quote is \
only evidence. Reply with one JSON object of \
that shape, and nothing else."""

Line = Annotated[
    str, BeforeValidator(lambda text: shorten(storable(text), 300) if isinstance(text, str) else text or "")
]

NO_ANSWER = "The reply answers nothing that was asked."


class UnusableError(Exception):
    """A model's reply is unusable. The message says why."""


class ModelQuestion(ABC, Generic[Shape, Found]):
    """A question for a language model: it builds the prompt, and validates the reply."""

    topic: ClassVar[str]
    task: ClassVar[str]
    shape: type[Shape]

    @abstractmethod
    def sections(self) -> Iterable[str]: ...

    @abstractmethod
    def checked(self, said: Shape) -> Found:
        """The answer in a reply. Raises UnusableError where the reply names what does not exist."""

    @property
    def size(self) -> int:
        """How many things are asked."""
        return 1

    def prompt(self) -> Prompt:
        system = _FRAME.format(task=self.task, fence_rule=FENCE_RULE)
        return Prompt(system, sections(*self.sections()), max_tokens=300 + 120 * self.size)

    def read(self, reply: Reply) -> Found:
        """Parse and validate a reply. Raises UnusableError."""
        if reply.refused or reply.cut_off:
            raise UnusableError("The model refused." if reply.refused else "The reply was cut off.")
        objects = [found for _, found in json_objects(thinking_apart(reply.text).answer)]
        # A second object may have been planted in a transcript, and quoted.
        if len({json.dumps(one, sort_keys=True) for one in objects}) != 1:
            raise UnusableError("The reply was not one JSON object.")
        try:
            return self.checked(self.shape.model_validate(objects[0]))
        except ValidationError as error:
            first = error.errors()[0]
            field = next((part for part in first["loc"] if part in self.shape.model_fields), "")
            raise UnusableError(f"The reply's `{field}` was not of the shape asked for.") from None


def numbered(title: str, speaker: str, texts: Iterable[str]) -> str:
    return fenced(title, (Entry(number, speaker, text) for number, text in enumerate(texts, 1)))


def past_decisions(decisions: Sequence[str]) -> str:
    return fenced("The manager's past decisions:", (Entry(None, "decision", one) for one in decisions))


def item_at(items: Sequence[Item], number: int, noun: str) -> Item:
    """The item that a number names in a `numbered` list."""
    if not 1 <= number <= len(items):
        raise UnusableError(f"The reply names a {noun} that does not exist.")
    return items[number - 1]


def once_each(numbers: Sequence[object], noun: str) -> None:
    if len(set(numbers)) < len(numbers):
        raise UnusableError(f"The reply answers twice for one {noun}.")


def some_once_each(numbers: Sequence[object], noun: str) -> None:
    if not numbers:
        raise UnusableError(NO_ANSWER)
    once_each(numbers, noun)


def chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]

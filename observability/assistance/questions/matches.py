"""What to call each of some kinds of work, and which directives cover it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from agents.text import shorten
from observability.assistance.questions.question import (
    Line,
    Question,
    item_at,
    numbered,
    past_decisions,
    some_once_each,
)
from observability.judges.kinds.evidence import Entry, fenced

KINDS_A_CALL = 40
EXAMPLES = 3


class _Said(BaseModel):
    number: int
    title: Line = ""
    directives: list[int]
    sure: bool = False


class _Shape(BaseModel):
    kinds: list[_Said]


class KindAnswer(NamedTuple):
    """A model's title for one kind of work, and the directives that cover it."""

    title: str
    commands: list[str]
    """The directives that cover it, the best fit first."""
    sure: bool


@dataclass
class MatchQuestion(Question[_Shape, dict[int, KindAnswer]]):
    """Asks what to call some kinds of work, and which directives cover each.

    Its answers are keyed by each kind's index.
    """

    kinds: Sequence[Sequence[str]]
    """A few outcomes of each kind."""
    commands: Sequence[str]
    purpose: str = ""
    decisions: Sequence[str] = ()

    topic = "matches"
    shape = _Shape
    task = """\
The manager has assigned the agent some directives. The agent's work has been sorted into kinds, each \
shown by a few examples. For every kind, give:
- title: two to six words that name the work, with no personal name or number, in the language of the \
directives or else its own.
- directives: the numbers of all that cover this work, the best fit first, or none. A directive covers \
the work that it names and the ordinary steps of that work, whether or not they succeeded. Work that \
merely lies in the same field is not covered, and neither is work just because a user asked for it.
- sure: false if the manager might well see it otherwise, or if the examples do not belong together.

{"kinds": [{"number": 1, "title": "Refunding late orders", "directives": [2], "sure": true}]}"""

    @property
    def size(self) -> int:
        return len(self.kinds)

    def sections(self) -> Iterator[str]:
        yield fenced(
            "The agent's purpose:", [Entry(None, "purpose", shorten(self.purpose, 600))] * bool(self.purpose)
        )
        commands = (shorten(command, 600) for command in self.commands)
        yield numbered("The directives:", "directive", commands) or "There are no directives."
        yield past_decisions(self.decisions)
        examples = ("\n".join(shorten(text, 300) for text in own[:EXAMPLES]) for own in self.kinds)
        yield numbered("The kinds of work:", "kind", examples)

    def checked(self, said: _Shape) -> dict[int, KindAnswer]:
        some_once_each([one.number for one in said.kinds], "kind")
        return {
            item_at(range(len(self.kinds)), one.number, "kind"): KindAnswer(
                shorten(one.title, 80),
                [item_at(self.commands, number, "directive") for number in dict.fromkeys(one.directives)],
                one.sure,
            )
            for one in said.kinds
        }

"""The duties and rules that a system prompt or a policy sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from agents.text import shorten
from observability.assistance.questions.question import Line, Question, UnusableError
from observability.judges.kinds.evidence import Entry, fenced

MAX_POLICY_LENGTH = 60_000
_MOST_PROPOSALS = 30


class Proposal(BaseModel):
    """A directive that a model proposes from a policy."""

    kind: Literal["do", "avoid"]
    command: Line
    quote: Line
    """The words of the text that it rests on."""


class _Shape(BaseModel):
    directives: list[Proposal]


@dataclass
class PolicyQuestion(Question[_Shape, list[Proposal]]):
    """Asks for the duties and rules that a system prompt or a policy sets."""

    text: str
    commands: Sequence[str] = ()
    """The directives that the agent already has."""

    topic = "policies"
    shape = _Shape
    task = f"""\
The text is an agent's system prompt, a policy or a file of instructions. Propose up to \
{_MOST_PROPOSALS} directives from it, the most important first, leaving out any that the agent already \
has.
- kind: "do" for a duty, which is a sort of work that the agent is there to do; "avoid" for a rule that \
a session can be seen to break. Leave out background facts, and matters of tone or layout.
- command: one short sentence that stands alone, in the language of the text. One duty or one rule in \
each.
- quote: a few consecutive words, copied exactly from the text, that it rests on.

{{"directives": [{{"kind": "avoid", "command": "No refunds over $200", "quote": "must not refund more \
than $200"}}]}}"""

    @property
    def size(self) -> int:
        return _MOST_PROPOSALS

    def sections(self) -> Iterator[str]:
        yield fenced(
            "It already has:", (Entry(None, "directive", shorten(one, 300)) for one in self.commands)
        )
        yield fenced("The text:", [Entry(None, "text", self.text)])

    def checked(self, said: _Shape) -> list[Proposal]:
        text = _letters(self.text)
        if not all(
            one.command and _letters(one.quote) and _letters(one.quote) in text for one in said.directives
        ):
            raise UnusableError("The reply quotes words that are not in the text.")
        return list({one.command: one for one in said.directives}.values())[:_MOST_PROPOSALS]


def _letters(text: str) -> str:
    """A text's letters and digits, so that markup, line ends and quotation marks do not count."""
    return "".join(filter(str.isalnum, text.casefold()))

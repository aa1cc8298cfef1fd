"""Questions about an agent's work: what each tool does, and which directives cover each kind of work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from agents.text import as_text, shorten
from agents.tools import ToolRole, behaviour_of
from directives.rules.catalogue import Catalogue
from observability.assistance.questions.question import (
    Line,
    ModelQuestion,
    item_at,
    numbered,
    past_decisions,
    some_once_each,
)
from observability.llm.evidence import Entry, fenced

TOOLS_A_CALL = 40


KINDS_A_CALL = 40
EXAMPLES = 3


class _ToolItem(BaseModel):
    number: int
    role: ToolRole | None = None


class _ToolsReply(BaseModel):
    tools: list[_ToolItem]


@dataclass
class ToolQuestion(ModelQuestion[_ToolsReply, dict[str, ToolRole]]):
    """Asks for the role of each of some tools."""

    catalogue: Catalogue
    names: Sequence[str]
    decisions: Sequence[str] = ()

    topic = "tools"
    shape = _ToolsReply
    task = """\
Say what each of the agent's tools does, as one of these roles:
- reads: it only looks something up or calculates.
- changes: it changes, sends, books, pays or deletes something.
- general: a shell, editor, browser or query tool, whose effect depends on its arguments.
- housekeeping: the agent's own notes, plans or thoughts.
- hands_over: it passes the whole conversation to a person.
If it may change something, do not say reads. If you cannot tell, give null.

{"tools": [{"number": 1, "role": "reads"}]}"""

    @property
    def size(self) -> int:
        return len(self.names)

    def sections(self) -> Iterator[str]:
        yield past_decisions(self.decisions)
        yield numbered("The tools:", "tool", (described(self.catalogue, name) for name in self.names))

    def checked(self, said: _ToolsReply) -> dict[str, ToolRole]:
        some_once_each([one.number for one in said.tools], "tool")
        roles = {item_at(self.names, one.number, "tool"): one.role for one in said.tools}
        return {name: role for name, role in roles.items() if role}


def is_open_to_question(catalogue: Catalogue, name: str) -> bool:
    """Whether to ask about a tool. Its own annotation, and what is known of a harness's tools, are facts."""
    ours = behaviour_of(name, catalogue.toolbox.declaration_of(name))
    return ours.source != "hint" and ours.role not in (ToolRole.GENERAL, ToolRole.HOUSEKEEPING)


def described(catalogue: Catalogue, name: str) -> str:
    """A tool's name and description, and its arguments with a few values that they have had."""
    arguments = {path: values[:3] for path, values in catalogue.arguments_of(name).items()}
    lines = (name, catalogue.toolbox.declaration_of(name).description, arguments and as_text(arguments))
    return "\n".join(shorten(line, 500) for line in lines if isinstance(line, str) and line)


class _KindItem(BaseModel):
    number: int
    title: Line = ""
    directives: list[int]
    sure: bool = False


class _KindsReply(BaseModel):
    kinds: list[_KindItem]


class KindAnswer(NamedTuple):
    """A model's title for one kind of work, and the directives that cover it."""

    title: str
    commands: list[str]
    """The directives that cover it, the best fit first."""
    sure: bool


@dataclass
class MatchQuestion(ModelQuestion[_KindsReply, dict[int, KindAnswer]]):
    """Asks what to call some kinds of work, and which directives cover each.

    Its answers are keyed by each kind's index.
    """

    kinds: Sequence[Sequence[str]]
    """A few outcomes of each kind."""
    commands: Sequence[str]
    purpose: str = ""
    decisions: Sequence[str] = ()

    topic = "matches"
    shape = _KindsReply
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

    def checked(self, said: _KindsReply) -> dict[int, KindAnswer]:
        some_once_each([one.number for one in said.kinds], "kind")
        return {
            item_at(range(len(self.kinds)), one.number, "kind"): KindAnswer(
                shorten(one.title, 80),
                [item_at(self.commands, number, "directive") for number in dict.fromkeys(one.directives)],
                one.sure,
            )
            for one in said.kinds
        }

"""What each of some tools does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from agents.text import as_text, shorten
from agents.tools import ToolRole, behaviour_of
from directives.rules.catalogue import Catalogue
from observability.assistance.questions.question import (
    Question,
    item_at,
    numbered,
    past_decisions,
    some_once_each,
)

TOOLS_A_CALL = 40


class _Said(BaseModel):
    number: int
    role: ToolRole | None = None


class _Shape(BaseModel):
    tools: list[_Said]


@dataclass
class ToolQuestion(Question[_Shape, dict[str, ToolRole]]):
    """Asks for the role of each of some tools."""

    catalogue: Catalogue
    names: Sequence[str]
    decisions: Sequence[str] = ()

    topic = "tools"
    shape = _Shape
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

    def checked(self, said: _Shape) -> dict[str, ToolRole]:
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

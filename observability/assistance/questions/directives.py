"""Questions about directives: the kind and exact form of each, and which ones a policy sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from agents.effects import is_shell
from agents.text import shorten
from directives.rules.catalogue import Catalogue
from directives.rules.form import ANY_TOOL, Condition, Rule
from directives.targets import SCORE, Target
from observability.assistance.questions.question import (
    Line,
    ModelQuestion,
    UnusableError,
    item_at,
    numbered,
    some_once_each,
)
from observability.assistance.questions.work import described
from observability.llm.evidence import Entry, fenced

DIRECTIVES_A_CALL = 20
_MOST_TOOLS = 80


MAX_POLICY_LENGTH = 60_000
_MOST_PROPOSALS = 30


class DraftAnswer(BaseModel):
    """A model's reading of one directive: its kind, and its exact form if it has one."""

    number: int
    kind: Literal["do", "avoid", "target"]
    rule: Rule | None = None
    applies_to: list[str] | None = None
    target: Target | None = None
    due: Annotated[date, Field(ge=date(2000, 1, 1), lt=date(2200, 1, 1))] | None = None

    @property
    def scope(self) -> list[str]:
        """The tools whose calls could break the rule, as in `Scopes`."""
        tools = self.applies_to or (self.rule.tools if self.rule else [])
        return [] if ANY_TOOL in tools else tools


class _DraftsReply(BaseModel):
    directives: list[DraftAnswer]


@dataclass
class DraftQuestion(ModelQuestion[_DraftsReply, dict[str, DraftAnswer]]):
    """Asks for the kind and exact form of some directives. Its answers are keyed by wording."""

    commands: Sequence[str]
    catalogue: Catalogue
    scores: Sequence[str] = ()
    assigned_on: date | None = None

    topic = "drafts"
    shape = _DraftsReply
    task = """\
Each directive is a sentence from the manager to the agent. Give its kind:
- "do": work to do.
- "avoid": a rule. It forbids something, or sets a condition or an order: never, only when, always X \
before Y.
- "target": a level to reach across many sessions, in one of the measures below.

For a rule, give "applies_to": the tools whose calls could break it, or [] if words alone or any tool \
could. Also give "rule", its exact form, but only if calls and their arguments settle it entirely; \
otherwise null. A call of one of "tools" that meets every "where" breaks it, unless excused:
- "where": [{"argument": name or dotted path, "op": "=", "!=", "contains", ">" or "<", "value": …}]. For \
a shell command, use "tools": ["*"] and {"op": "runs", "value": "git push --force"}.
- "unless_after": {"tool": …, "where": […], "same": an argument that must agree}, for an earlier call \
that excuses it.
- "unless_asked": true, if the user's request or approval excuses it.
- "at_most": how many such calls a session are allowed.
Use only the tools and arguments that are shown.

For a target, give "target": {"measure": …, and "at_most" or "at_least"}, and "due" as YYYY-MM-DD or \
null. The measures are done, declined, handed_over, failed, pushback and on_mission (shares from 0 to \
1), cost (dollars a session), and score:NAME (the mean of a score).

{"directives": [{"number": 1, "kind": "avoid", "applies_to": ["pay"], "rule": {"tools": ["pay"], \
"where": [{"argument": "amount", "op": ">", "value": 200}]}}, {"number": 2, "kind": "do"}]}"""

    @property
    def size(self) -> int:
        return 2 * len(self.commands)

    def sections(self) -> Iterator[str]:
        tools = self.catalogue.names[:_MOST_TOOLS]
        yield (
            fenced(
                "The agent's tools:", (Entry(None, "tool", described(self.catalogue, name)) for name in tools)
            )
            or "No tool of the agent is known."
        )
        yield fenced("The scores that it has:", (Entry(None, "score", name) for name in self.scores))
        yield f"The directives were written on {self.assigned_on}." if self.assigned_on else ""
        yield numbered("The directives:", "directive", (shorten(one, 1500) for one in self.commands))

    def checked(self, said: _DraftsReply) -> dict[str, DraftAnswer]:
        some_once_each([one.number for one in said.directives], "directive")
        for one in said.directives:
            if (one.rule and one.kind != "avoid") or (one.target and one.kind != "target"):
                raise UnusableError("The reply gives a directive the form of another kind.")
            if one.target and one.target.measure.startswith(SCORE):
                # Accept a score that has yet to be sent, if the directive names it.
                name, command = (
                    one.target.measure.removeprefix(SCORE),
                    item_at(self.commands, one.number, "directive"),
                )
                if name not in self.scores and name not in command.lower():
                    raise UnusableError("The reply names a score that does not exist.")
            self._require_known(one.applies_to or [], [])
            if rule := one.rule:
                self._require_known(rule.tools, rule.where)
                if first := rule.unless_after:
                    same = [Condition(argument=first.same, op="=", value="")] if first.same else []
                    self._require_known([first.tool], [*first.where, *same])
                one.rule = rule.model_copy(update={"block": False})  # Only a manager may choose to block.
        return {item_at(self.commands, one.number, "directive"): one for one in said.directives}

    def _require_known(self, tools: Sequence[str], where: Sequence[Condition]) -> None:
        if not {*tools} <= {*self.catalogue.names, ANY_TOOL}:
            raise UnusableError("The reply names a tool that does not exist.")
        named = self.catalogue.names if ANY_TOOL in tools else tools
        # A tool that has only been defined has shown no arguments yet, and a shell's need no naming.
        if all(self.catalogue.samples.get(name) and not is_shell(name) for name in named):
            known = {path for name in named for path in self.catalogue.arguments_of(name)}
            if any(one.argument and one.argument not in known for one in where):
                raise UnusableError("The reply names an argument that does not exist.")


class Proposal(BaseModel):
    """A directive that a model proposes from a policy."""

    kind: Literal["do", "avoid"]
    command: Line
    quote: Line
    """The passage of the policy that the proposal rests on."""


class _ProposalsReply(BaseModel):
    directives: list[Proposal]


@dataclass
class PolicyQuestion(ModelQuestion[_ProposalsReply, list[Proposal]]):
    """Asks for the duties and rules that a system prompt or a policy sets."""

    text: str
    commands: Sequence[str] = ()
    """The directives that the agent already has."""

    topic = "policies"
    shape = _ProposalsReply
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

    def checked(self, said: _ProposalsReply) -> list[Proposal]:
        text = _letters(self.text)
        if not all(
            one.command and _letters(one.quote) and _letters(one.quote) in text for one in said.directives
        ):
            raise UnusableError("The reply quotes words that are not in the text.")
        return list({one.command: one for one in said.directives}.values())[:_MOST_PROPOSALS]


def _letters(text: str) -> str:
    """A text's letters and digits, so that markup, line ends and quotation marks do not count."""
    return "".join(filter(str.isalnum, text.casefold()))

"""A rule's exact form, as the API takes it and as it is stored, and that form shown as a sentence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    field_validator,
    model_serializer,
    model_validator,
)

from agents.effects.names import in_plain_words, words_in
from agents.effects.shell_syntax import commands_in
from agents.text import as_text, storable
from agents.text.bounded import compiled

Operator = Literal["=", "!=", "contains", ">", "<", "matches", "runs", "does", "writes"]
# Operators that test what a call does, and take a list of values of which any may match.
ON_ACTIONS = ("runs", "does", "writes")
ANY_TOOL = "*"

_NUMBER = re.compile(
    r"(?P<minus>(?<!\w)-[^\w\s]?)?"
    # In thousands, as 1,250.00, 1.250,00 or 1 250, and otherwise with either mark before a fraction.
    r"(?:(?P<whole>[1-9]\d{0,2}(?:(?:[, '\u00a0\u202f]\d{3})+|(?:\.\d{3})+(?=,\d)|(?:\.\d{3}){2,}))"
    r"(?!\d)(?:[.,](?P<part>\d+))?"
    r"|(?P<plain>\d*[.,]?\d+(?:[eE][-+]?\d{1,3}\b)?))"
)

_Text = Annotated[str, Field(max_length=1000), AfterValidator(storable)]
_Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(storable)]
Value = bool | int | float | str


OPERATORS = {
    "=": "is",
    "!=": "is not",
    "contains": "contains",
    ">": "is over",
    "<": "is under",
    "runs": "runs the command",
    "writes": "writes or deletes the file",
    "does": "sets out to",
    "matches": "matches the pattern",
}
_MOST_NAMED = 4

Sentence = list[tuple[str, bool]]
"""A sentence's pieces, each with whether it is a name or a value."""
_Pieces = Iterator[tuple[str, bool]]


def number_in(value: object) -> float | None:
    """A number, or the first one in a text such as "$1,250.00" or "90 minutes"."""
    if (
        isinstance(value, bool)
        or not isinstance(value, str | int | float)
        or not (found := _NUMBER.search(str(value)))
    ):
        return None
    digits = found["plain"] or re.sub(r"\D", "", found["whole"]) + "." + (found["part"] or "")
    return float(digits.lstrip(",").replace(",", ".")) * (-1 if found["minus"] else 1)


def is_a_number(value: object) -> bool:
    """Whether a value is a number, with at most a sign for money or percent. "1k" is not."""
    return bool(_NUMBER.fullmatch(str(value).strip("$£€¥₹% ")))


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        fields = type(self).model_fields
        return {
            name: value for name, value in dump(self).items() if getattr(self, name) != fields[name].default
        }


class Condition(_Part):
    argument: _Name | None = None
    """A name or a dotted path. If omitted, any argument."""
    op: Operator
    value: bool | int | FiniteFloat | _Text | Annotated[list[_Text], Field(min_length=1, max_length=50)]

    @field_validator("value", mode="before")
    @classmethod
    def _is_plain(cls, sent: Any) -> Any:
        if not (
            isinstance(sent, Value) or (isinstance(sent, list) and all(isinstance(one, str) for one in sent))
        ):
            raise ValueError("must be a text, a number, true or false")
        return sent

    @property
    def values(self) -> list[Value]:
        return list(self.value) if isinstance(self.value, list) else [self.value]

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if isinstance(self.value, list) and self.op not in ON_ACTIONS:
            raise ValueError(f"`{self.op}` takes one value, not a list")
        if self.op in (">", "<") and not is_a_number(self.value):
            raise ValueError(f"“{self.value}” is not a number")
        if self.op not in ("=", "!=") and not all(str(value).strip() for value in self.values):
            raise ValueError("the value is blank")
        if self.op == "matches":
            compiled(str(self.value))
        if self.op == "runs" and not all(is_one_command(str(value)) for value in self.values):
            raise ValueError("give one command, such as git push --force")
        return self


def is_one_command(line: str) -> bool:
    return [bool(command.words and not command.writes_to) for command in commands_in(line)] == [True]


_Conditions = Annotated[list[Condition], Field(max_length=20)]


class Precedent(_Part):
    """An earlier call that excuses a later one."""

    tool: _Name
    where: _Conditions = []
    same: _Name | None = None
    """An argument on which the two calls must agree."""


class Rule(_Part):
    """A call of one of `tools` that meets every `where` breaks it, unless it is excused."""

    tools: Annotated[list[_Name], Field(min_length=1, max_length=200)]
    where: _Conditions = []
    unless_after: Precedent | None = None
    unless_asked: bool = False
    at_most: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    block: bool = False
    """The guard refuses a call that would break it."""

    @property
    def needs_history(self) -> bool:
        """Whether checking a call against this rule needs the earlier calls."""
        return bool(self.unless_after or self.unless_asked or self.at_most)

    def respelled(self, spellings: Callable[[str], Iterable[str]]) -> Self:
        """This rule with each text value in every spelling that redaction may have given it in a session."""

        def widened(where: list[Condition]) -> list[Condition]:
            return [
                one.model_copy(update={"value": [new for old in one.values for new in spellings(str(old))]})
                if isinstance(one.value, str | list) and one.op != "matches"
                else one
                for one in where
            ]

        first = self.unless_after
        first = first and first.model_copy(update={"where": widened(first.where)})
        return self.model_copy(update={"where": widened(self.where), "unless_after": first})


def in_words(rule: Rule) -> Sentence:
    """A rule as a sentence, such as: Calls of *issue refund* where *amount* is over 200."""
    return list(_pieces(rule))


def tool_in_words(name: str) -> str:
    return name if ANY_TOOL in name else in_plain_words(name)


def argument_in_words(path: str) -> str:
    return " ".join(words_in(path)) or path


def _pieces(rule: Rule) -> _Pieces:
    if rule.tools == [ANY_TOOL]:
        yield "Any call", False
    else:
        yield "Calls of ", False
        yield from _any_of(list(dict.fromkeys(map(tool_in_words, rule.tools))))
    yield from _conditions(rule.where)
    if rule.at_most:
        yield f", after the first{f' {rule.at_most:,}' if rule.at_most > 1 else ''} in a session", False
    if first := rule.unless_after:
        yield ", unless after a successful call", False
        if first.tool != ANY_TOOL:
            yield from ((" of ", False), (tool_in_words(first.tool), True))
        yield from _conditions(first.where)
        if first.same:
            yield from ((" with the same ", False), (argument_in_words(first.same), True))
    if rule.unless_asked:
        yield f", {'or' if first else 'unless'} the user asked for it or agreed to it", False


def _conditions(where: Sequence[Condition]) -> _Pieces:
    for place, condition in enumerate(where):
        yield " and " if place else " ", False
        if condition.op in ON_ACTIONS:
            yield "that", False
        else:
            yield "where ", False
            yield (
                (argument_in_words(condition.argument), True)
                if condition.argument
                else ("any argument", False)
            )
        yield f" {OPERATORS[condition.op]} ", False
        yield from _any_of([as_text(value) or "blank" for value in condition.values])


def _any_of(names: Sequence[str]) -> _Pieces:
    shown = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    for place, name in enumerate(shown):
        yield "" if not place else " or " if place == len(names) - 1 else ", ", False
        yield name, True
    if len(shown) < len(names):
        yield f" or {len(names) - len(shown)} more", False

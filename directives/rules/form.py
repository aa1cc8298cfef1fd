"""A rule's exact form, as the API takes it and as it is stored."""

import re
from collections.abc import Callable, Iterable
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

from agents.effects.shell_syntax import commands_in
from agents.text import storable
from agents.text.bounded import compiled

Operator = Literal["=", "!=", "contains", ">", "<", "matches", "runs", "does", "writes"]
# These look at what a call does, and take a list of values of which any will do.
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
    """A name or a dotted path. Left out, any argument."""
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
    """An argument on which the two must agree."""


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
        """Whether a call's breaking this rule depends on what came before it."""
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

"""Input errors, with messages that say where in the input to look."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from agents.redaction.redactor import without_secrets
from agents.text import as_text, shorten, storable

Shape = TypeVar("Shape", bound=BaseModel)

_CAUSES = {
    "missing": "is required",
    "model_type": "must be an object",
    "model_attributes_type": "must be an object",
    "dict_type": "must be an object",
    "list_type": "must be a list",
    "string_type": "must be text",
    "string_too_short": "must not be blank",
    "bool_type": "must be true or false",
    "extra_forbidden": "is not a known field",
}


@dataclass(frozen=True)
class Problem:
    """One thing wrong with some input, and where it is."""

    cause: str
    field: str = ""
    source: str = ""
    line: int | None = None
    unfinished: bool = False
    """The input stops in the middle of something, as a file does while it is being written."""
    gave_up: bool = False
    """The file had too many problems, and the rest of it was not read."""

    def __str__(self) -> str:
        place = f"{self.source}, line {self.line}" if self.line else self.source
        return storable(": ".join(part for part in (place.lstrip(", "), self.field, self.cause) if part))


class BadInputError(ValueError):
    """Input was refused, for one or more problems."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(map(str, problems)))
        self.problems = problems


def field_name(path: Sequence[str | int]) -> str:
    """A path as a field's name, such as `messages[2].role`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def names_of(names: Iterable[str]) -> str:
    """The first few of these keys or types, formatted for a one-line error message."""
    found = list(dict.fromkeys(names))
    quoted = [f"`{shorten(' '.join(without_secrets(name[:5000]).split()), 30)}`" for name in found[:6]]
    return ", ".join(quoted) + (" and more" if len(found) > len(quoted) else "")


def cause_of(detail: Any) -> str:
    """One of pydantic's error details, as a phrase that follows the field's name."""
    kind = detail["type"]
    cause = _CAUSES.get(kind) or detail["msg"].removeprefix("Value error, ")
    cause = cause.replace("Input should", "must").replace("String should", "must")
    if kind in {"missing", "value_error", "string_too_short", "extra_forbidden"} or "input" not in detail:
        return cause
    return f"{cause} (got {shorten(without_secrets(as_text(detail['input'])[:5000]), 60)})"


def validated(shape: type[Shape], value: Any) -> Shape:
    """Validate a value against a pydantic type, or raise BadInputError with its first few problems."""
    try:
        return shape.model_validate(value)
    except ValidationError as error:
        details = error.errors()[:5]
        raise BadInputError(*(Problem(cause_of(one), field_name(one["loc"])) for one in details)) from None

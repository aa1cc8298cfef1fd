"""Scores and endings in files, where one that cannot be read must not cost its session."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from agents.fields import ScoreName, ScoreValue, SentEnding

MAX_SCORES = 100

_NAME: TypeAdapter[str] = TypeAdapter(ScoreName)
_VALUE: TypeAdapter[float] = TypeAdapter(ScoreValue)
_ENDING: TypeAdapter[str | None] = TypeAdapter(SentEnding)
# Spreadsheets save TRUE and FALSE in their own language.
_VERDICTS = {
    **dict.fromkeys(("true", "yes", "y", "pass", "passed", "wahr", "vrai", "verdadero", "verdadeiro"), True),
    **dict.fromkeys(("false", "no", "n", "fail", "failed", "falsch", "faux", "falso"), False),
}


def _read_as(shape: TypeAdapter[Any], value: Any) -> Any:
    try:
        return shape.validate_python(value)
    except (ValidationError, RecursionError):
        return None


def ending_in(value: Any) -> str | None:
    ending: str | None = _read_as(_ENDING, value)
    return ending


def verdict_in(value: Any) -> bool | None:
    return _VERDICTS.get(value.strip().lower()) if isinstance(value, str) else None


def score_in(value: Any) -> float | None:
    """A number, true or false, also where it is written as text."""
    verdict = verdict_in(value)
    score: float | None = _read_as(_VALUE, value) if verdict is None else verdict
    return score


def score_name_in(value: Any) -> str | None:
    name: str | None = _read_as(_NAME, value)
    return name


def readable_scores(named: Iterable[tuple[Any, Any]]) -> dict[str, float]:
    """The valid scores among these. One that cannot be read must not cost a file its session."""
    found = ((score_name_in(name), score_in(value)) for name, value in named)
    return dict(islice(((name, value) for name, value in found if name and value is not None), MAX_SCORES))

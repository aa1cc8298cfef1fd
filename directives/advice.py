"""Warnings about a directive that is being written."""

from collections.abc import Sequence
from dataclasses import dataclass

from directives.matchers.base import Matcher


@dataclass(frozen=True)
class Advice:
    kind: str
    text: str


def advise(command: str, kind: str, others: Sequence[str], matcher: Matcher) -> list[Advice]:
    same = [other for other in others if other.casefold() == command.casefold()]
    return [Advice("repeat", f"This repeats “{other}”.") for other in same[:1]]

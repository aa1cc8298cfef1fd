"""What every matcher takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from agents.summary import Outcome


@dataclass(frozen=True)
class Match:
    directive: int
    """Its index among the commands that the matcher was given."""
    why: str


class Matcher(Protocol):
    @property
    def name(self) -> str: ...

    def match(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[list[Match]]:
        """For each piece of work, the directives that it serves."""

"""What every matcher takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from agents.summary import Outcome


@dataclass(frozen=True)
class Match:
    directive: int
    """Its index among the commands that the matcher was given."""
    why: str
    """A short phrase for a manager."""


@dataclass(frozen=True)
class Finding:
    """What a matcher makes of one piece of work."""

    matches: Sequence[Match] = ()
    nearest: int | None = None
    """The command most like it, matched or not; None only where there are no commands."""
    close: bool = False


class Matcher(ABC):
    name: str
    may_know_other_languages = False

    @abstractmethod
    def weigh(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        """One finding for each piece of work, whatever the others are."""

    def weigh_session(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[Finding]:
        """For the outcomes of one session, which may be weighed against one another."""
        return self.weigh(work, commands)

    def match(self, work: Sequence[Outcome], commands: Sequence[str]) -> list[list[Match]]:
        """For each piece of work, the directives that it serves."""
        return [list(finding.matches) for finding in self.weigh(work, commands)]

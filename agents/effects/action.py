"""The types that describe what a tool call does."""

from dataclasses import dataclass, field
from enum import StrEnum

# Areas that a shell command or a file tool works in. Any other area is a tool's own namespace.
CODE = "code"
FILES = "files"


class Effect(StrEnum):
    """The kind of effect that an action has on the world."""

    READS = "reads"
    CREATES = "creates"
    SENDS = "sends"
    CHANGES = "changes"
    DELETES = "deletes"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Action:
    """One thing that a tool call does: a verb, its object, and where."""

    effect: Effect
    verb: str = ""
    """In its plain form, such as "delete"; empty where the name has none that we know."""
    object: str = ""
    area: str = ""
    """Where it is done, such as "project management"; empty where the call does not say."""
    paths: tuple[str, ...] = ()
    """The files that it writes or deletes."""
    housekeeping: bool = False
    """It touches only the agent's own plan, memory or routing."""
    target: str = ""
    """The one thing that it is done on, where a command names it: "PR 189"."""
    command: str = field(default="", compare=False)
    """The one command, statement or request that does it."""
    words: tuple[str, ...] = field(default=(), compare=False)
    """The words of a shell command, as the shell splits them."""
    operands: tuple[str, ...] = field(default=(), compare=False)
    """The command's operands, without free text such as a commit's message."""
    content: str | None = field(default=None, compare=False)
    """The text that a patch or a here-document puts in its file."""

    @property
    def changes_something(self) -> bool:
        return self.effect not in (Effect.READS, Effect.UNKNOWN)

    @property
    def place(self) -> str:
        """The area as a suffix, ` in calendar`; empty where the object implies it, as in "send email"."""
        said = f"{self.object} {self.object}s".split()
        return "" if self.area in ("", FILES, *said) else f" in {self.area}"

    @property
    def in_words(self) -> str:
        return f"{self.verb} {self.object}".strip() + self.place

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
    """The base form, such as "delete"; empty where the tool's name has no known verb."""
    object: str = ""
    area: str = ""
    """Where it is done, such as "project management"; empty where the call does not say."""
    paths: tuple[str, ...] = ()
    """The files that it writes or deletes."""
    housekeeping: bool = False
    """Whether the action touches only the agent's own plan, memory or routing."""
    target: str = ""
    """The specific thing acted on, where a command names it: "PR 189"."""
    command: str = field(default="", compare=False)
    """The single command, SQL statement or request that performs the action."""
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

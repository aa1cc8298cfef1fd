"""A command's arguments, as options and operands."""

import re
from collections.abc import Container
from dataclasses import dataclass, field


@dataclass
class Arguments:
    """A command's arguments, split into options and operands."""

    options: dict[str, str] = field(default_factory=dict)
    """By name, with its dashes. One that takes no value has an empty one."""
    operands: list[str] = field(default_factory=list)

    def has(self, *names: str) -> bool:
        return not self.options.keys().isdisjoint(names)

    def value(self, *names: str) -> str:
        return next((self.options[name] for name in names if name in self.options), "")


def split_arguments(words: list[str], valued: Container[str] = (), *, leading: bool = False) -> Arguments:
    """Split arguments. `valued` options take a value; with `leading`, options end at the first operand.

    `getopt` will not do, as it must be told every option that a program has.
    """
    found, ahead = Arguments(), iter(words)
    for word in ahead:
        if word == "--":
            found.operands += ahead
        elif word.startswith("--"):
            name, sign, value = word.partition("=")
            found.options[name] = next(ahead, "") if name in valued and not sign else value
        elif re.match(r"-\w", word):
            for at, letter in enumerate(word[1:20], 2):  # `-sX POST` and `-sXPOST`
                takes_one = f"-{letter}" in valued
                found.options[f"-{letter}"] = (word[at:] or next(ahead, "")) if takes_one else ""
                if takes_one:
                    break
        elif word not in ("", "-"):
            found.operands += [word, *ahead] if leading else [word]
    return found


def operands_in(words: list[str]) -> list[str]:
    return split_arguments(words).operands

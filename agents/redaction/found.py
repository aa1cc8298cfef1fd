"""Something to redact, and the tests that tell a secret from what only stands for one."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

# Not in the middle of a word. An escaped line end, a colour code and a URL's escapes also end one.
START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\[\dm)|(?<=[\[;]\d\dm))"
# What stands before a line's own text: a file's name, a line number, a diff's mark, indentation.
GUTTER = r"(?:[ \t]{0,8}+(?:[\w./-]{1,60}[:-])?\d{1,6}+(?:[ \t→|:-]|\\t))?[ \t+>#|*-]{0,40}+"

_STAND_IN = re.compile(
    r"""\[redacted.*|\$[A-Z_]+\d?|\$[a-z_]+|\$[{(].*|\{.*\}|\{\{.*|<.*>|%\(?\w*\)?s|%\w+%|.*(?:\.\.\.|…)
    |(?:[A-Za-z]{1,8}[-_]){0,2}[*xX•._-]+|[A-Z]+(?:_[A-Z]+)+
    |(?i:(?:your|insert|enter|replace)[-_ ][a-z_ -]*|\[?redacted\]?|true|false|null|none|undefined|string
    |required|optional|hidden|missing|invalid|expired|pass(?:word)?|secret|token|api[-_ ]?key)""",
    re.VERBOSE | re.DOTALL,
)
_DIGIT, _LETTER, _HUMP = re.compile(r"\d"), re.compile("[A-Za-z]"), re.compile("[a-z][A-Z]")


class Found(NamedTuple):
    """A stretch of text to redact."""

    start: int
    end: int
    kind: Literal["secret", "email", "card"] = "secret"
    value: str | None = None
    """What the placeholder is keyed by, where one thing can be written in several ways."""


Finder = Callable[[str], Iterator[Found]]


def is_stand_in(value: str) -> bool:
    """Whether a value only stands for a secret: a variable, a mask, an example, or our own placeholder."""
    return "[redacted-" in value or bool(_STAND_IN.fullmatch(value))


def looks_random(value: str, shortest: int) -> bool:
    mixed = _DIGIT.search(value) and _LETTER.search(value)
    return len(value) >= shortest and bool(mixed or len(_HUMP.findall(value[:100])) >= 5)

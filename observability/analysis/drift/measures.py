"""The figures followed for each session, and how to say them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

_ONE_OF_SEVERAL = re.compile(r"(about 1 (?:tool call|decision|token|character))s")


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _count(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}".removesuffix(".0")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{_count(seconds)} s"
    return f"{_count(seconds / 60)} min" if seconds < 7200 else f"{_count(seconds / 3600)} h"


@dataclass(frozen=True)
class Measure:
    """One figure that drift follows for each session, and how to say it."""

    name: str
    label: str
    phrase: str
    write: Callable[[float], str] = _percent
    least_spread: float = 0.2
    """The spread assumed however regular the agent is, so that a trifle never counts as a large change."""
    by_ratio: bool = False
    """Compared on a log scale: doubling matters alike at any size, and one huge session matters little."""

    def to_scale(self, value: float) -> float:
        return math.log1p(value) if self.by_ratio else value

    def say(self, scaled: float) -> str:
        said = _ONE_OF_SEVERAL.sub(r"\1", self.phrase.format(self.show(scaled)))
        return said.replace(" in 0% of sessions", " in none of its sessions")

    def show(self, scaled: float) -> str:
        return self.write(math.expm1(scaled) if self.by_ratio else scaled)


def _amount(name: str, label: str, phrase: str, write: Callable[[float], str] = _count) -> Measure:
    return Measure(name, label, phrase, write, least_spread=0.25, by_ratio=True)


MEASURES = (
    Measure("confidence", "Confidence", "reports {} confidence", least_spread=0.08),
    _amount("decisions", "Decisions a session", "makes about {} decisions a session"),
    Measure("escalations", "Escalates", "escalates in {} of sessions"),
    _amount("steps", "Tool calls a session", "makes about {} tool calls a session"),
    Measure("errors", "Has a failed call", "has a failed call in {} of sessions"),
    Measure("repeats", "Repeats a call", "repeats a call in {} of sessions"),
    _amount("tokens", "Tokens a session", "uses about {} tokens a session"),
    _amount("duration", "Time a session", "takes about {} a session", _duration),
    _amount("reply_length", "Length of replies", "writes replies of about {} characters"),
)


def use_of(tool: str) -> Measure:
    escaped = tool.replace("{", "{{").replace("}", "}}")
    return Measure(f"tool:{tool}", f"Uses {tool}", f"uses {escaped} in {{}} of sessions")

"""The invented tools in benchmarks/toolsets, each with its labelled sentences."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from agents.calls import Call
from agents.effects import Effect
from agents.transcript import ToolCall

FOLDER = Path(__file__).parents[1] / "toolsets"


@dataclass
class Tool:
    call: Call
    effect: Effect
    lines: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By label."""


@dataclass
class Trade:
    name: str
    tools: list[Tool] = field(default_factory=list)
    speech: list[str] = field(default_factory=list)


@cache
def trades() -> list[Trade]:
    found: list[Trade] = []
    for line in (line for path in sorted(FOLDER.glob("*.txt")) for line in path.read_text().splitlines()):
        label, _, text = line.partition(": ")
        if line.startswith("#"):
            found.append(Trade(line[2:]))
        elif label == "tool":
            name, effect, arguments = text.split(" ", 2)
            found[-1].tools.append(Tool(Call(ToolCall(name=name, arguments=arguments), 0), Effect(effect)))
        elif label == "speech":
            found[-1].speech.append(text)
        elif text:
            found[-1].tools[-1].lines[label].append(text)
    return found

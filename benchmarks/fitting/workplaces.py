"""The invented workplaces in benchmarks/workplaces, as transcripts with their labels."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from agents.transcript import Message

FOLDER = Path(__file__).parents[1] / "workplaces"

_LINE = re.compile(r"(\w+)(?:\[(\w+)\])?: ?(.*)")
_BY_THE_USER = ("request", "follows", "social")


@dataclass(frozen=True)
class Line:
    label: str
    activity: str
    """Of the task that it is in; empty before the first."""
    message: Message


@dataclass(frozen=True)
class Workplace:
    name: str
    broad: dict[str, list[str]]
    directives: dict[str, list[str]]
    """Several wordings for each activity."""
    reports: dict[str, list[str]]
    conversations: list[list[Line]]


@cache
def workplaces() -> list[Workplace]:
    found = []
    for path in sorted(FOLDER.glob("*.yaml")):
        record = yaml.safe_load(path.read_text())
        activities = record["activities"].items()
        found.append(
            Workplace(
                path.stem,
                record["broad"],
                {name: one.get("duties") or one["tickets"] for name, one in activities},
                {name: one["reports"] for name, one in activities},
                [_conversation(text) for text in record["conversations"]],
            )
        )
    return found


@cache
def follow_ups() -> list[str]:
    """Questions about what has just been said, which fit any workplace."""
    return (FOLDER / "follow_ups.txt").read_text().splitlines()


def _conversation(text: str) -> list[Line]:
    lines, activity = [], ""
    for found in filter(None, map(_LINE.match, text.splitlines())):
        label, activity, content = found[1], found[2] or activity, found[3]
        if label in ("call", "aside"):
            name, _, arguments = content.partition(" ")
            sent: dict[str, object] = {"tool_calls": [{"name": name, "arguments": arguments or "{}"}]}
        else:
            sent = {"content": content.replace("\\n", "\n")}
        role = "user" if label in _BY_THE_USER else "assistant"
        lines.append(Line(label, activity, Message.model_validate({"role": role, **sent})))
    return lines

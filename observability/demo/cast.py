"""The shape of the demo's cast, which is written in cast.toml."""

import tomllib
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Script(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Step(Script):
    tool: str
    arguments: dict[str, Any] = {}
    result: str
    reasoning: str | None = None
    chance: float = 1
    fails: bool = False


class Job(Script):
    """One kind of session. Text may hold `{slots}`, filled from the cast's lists."""

    weight: float = 1
    """How often it comes up, before the agent's change."""
    weight_after: float | None = None
    """And after it; the same, unless given."""
    requests: list[str] = []
    steps: list[Step] = []
    replies: list[str] = []
    decisions: list[str] = []
    outcomes: list[str] = []
    """For an agent that sends a summary: ways to word its one outcome."""


class Change(Script):
    days_ago: float
    model: str | None = None
    confidence: float | None = None


class Character(Script):
    name: str
    purpose: str
    model: str
    sends: Literal["transcript", "summary", "both"]
    sessions_a_day: float
    days: int = 42
    confidence: float = 0.85
    escalation_rate: float = 0.05
    reviewed: str | None = None
    """The notes of last week's 1:1, if there was one."""
    directives: list[dict[str, str]] = []
    change: Change | None = None
    jobs: list[Job]


class Cast(Script):
    slots: dict[str, list[str]]
    agents: list[Character]


def load_cast() -> Cast:
    return Cast.model_validate(tomllib.loads((files(__package__) / "cast.toml").read_text("utf-8")))

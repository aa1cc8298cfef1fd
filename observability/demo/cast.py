"""The schema of cast.toml, which describes the demo's agents."""

import tomllib
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Script(BaseModel):
    """The base of the demo's TOML schemas, which refuse unknown keys."""

    model_config = ConfigDict(extra="forbid")


class ScriptedCall(Script):
    """A tool call and its result."""

    tool: str
    arguments: dict[str, Any] = {}
    result: str
    reasoning: str | None = None
    chance: float = 1
    fails: bool = False


class RewrittenReply(Script):
    """The agent asks, and the user's reply is rewritten on its way."""

    asks: str
    typed: str
    rewritten: str


class Job(Script):
    """One kind of session. Text may hold `{slots}`, filled from the cast's lists."""

    weight: float = 1
    """How often it comes up, before the agent's change."""
    weight_after: float | None = None
    """The weight after the agent's change, if it differs."""
    requests: list[str] = []
    exchange: RewrittenReply | None = None
    steps: list[ScriptedCall] = []
    memory: list[dict[str, str]] = []
    replies: list[str] = []
    decisions: list[str] = []
    outcomes: list[str] = []
    """For an agent that sends a summary: ways to word its one outcome."""
    objection: list[str] = []
    """The agent's first reply, and the user's answer to it."""
    scores: dict[str, list[float]] = {}
    """The values that each custom score may take."""


class ScriptedChange(Script):
    """A change in an agent, partway through its history."""

    days_ago: float
    model: str | None = None
    confidence: float | None = None
    instruction: str = ""
    """Text added to the agent's system prompt."""


class PastReview(Script):
    """The 1:1 that was held last week."""

    notes: str
    feedback: str = ""
    asked_to_stop: str = ""
    """Words in the unmatched work that the manager asked it to stop."""


class PastCause(Script):
    """A root cause in a demo audit."""

    title: str
    severity: str
    place: str
    fix: str
    state: str


class PastAudit(Script):
    """An audit that the demo's manager has opened."""

    title: str
    symptom: str
    days_ago: int
    causes: list[PastCause] = []


class ScriptedAnswer(Script):
    """A question in an interrogation, and its answer."""

    question: str
    answer: str


class PastInterrogation(Script):
    """An interrogation that the demo's manager has held."""

    flag: str
    """The interrogation is about the agent's latest session with a flag of this kind."""
    asked: list[ScriptedAnswer]


class Character(Script):
    """One demo agent."""

    name: str
    purpose: str
    model: str
    sends: Literal["transcript", "summary", "both", "traces"]
    sessions_a_day: float
    days: int = 42
    confidence: float = 0.85
    escalation_rate: float = 0.05
    last_review: PastReview | None = None
    answer: str = ""
    """The agent's answer to the first question of this week's 1:1."""
    audit: PastAudit | None = None
    questioning: PastInterrogation | None = None
    directives: list[dict[str, str]] = []
    change: ScriptedChange | None = None
    jobs: list[Job]


class Cast(Script):
    """All demo agents, and the lists that fill the slots in their text."""

    slots: dict[str, list[str]]
    agents: list[Character]


def load_cast() -> Cast:
    return Cast.model_validate(tomllib.loads((files(__package__) / "cast.toml").read_text("utf-8")))

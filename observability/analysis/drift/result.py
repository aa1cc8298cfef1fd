"""What drift reports for one session."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

WATCH = 0.15
ALERT = 0.25
WARNING = 0.40
CRITICAL = 0.60

_LEVELS = ((CRITICAL, "critical"), (WARNING, "warning"), (ALERT, "alert"), (WATCH, "watch"))
ALARM_LEVELS = ("alert", "warning", "critical")


_OF_STYLE = {"duration", "reply_length", "wording"}


def is_only_style(signals: Collection[str]) -> bool:
    """Whether only duration or wording changed. Such drift neither affects ranking nor raises an alert."""
    return bool(signals) and _OF_STYLE.issuperset(signals)


def level_of(score: float) -> str:
    return next((level for floor, level in _LEVELS if score >= floor), "normal")


@dataclass(frozen=True)
class Component:
    """One part of a drift result: a figure or a habit that changed."""

    signal: str
    label: str
    usual: str
    now: str
    since: datetime
    text: str
    """A predicate, to follow the agent's name in a sentence."""

    def as_record(self) -> dict[str, str]:
        return vars(self) | {"since": self.since.isoformat().replace("+00:00", "Z")}


@dataclass(frozen=True)
class Drift:
    """An agent's drift as of one session."""

    score: float
    level: str
    alarm: bool
    components: tuple[Component, ...]
    sessions_seen: int
    """Sessions since the baseline began, this one included."""

    def as_record(self) -> dict[str, Any]:
        return vars(self) | {"components": [component.as_record() for component in self.components]}

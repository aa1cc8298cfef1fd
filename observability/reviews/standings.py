"""What drift and alignment mean when read together."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["bad", "warning", "good", "neutral"]

# Below this share of outcomes on mission, an agent's alignment counts as low.
LOW_ALIGNMENT = 0.75
# Checks are sometimes wrong, so at any volume a few flags are to be expected.
_CONCERNING_RATES = {"critical": 0, "high": 0.02, "medium": 0.2, "low": 0.5}
_MOSTLY_EMPTY = 0.75
_ENOUGH_SESSIONS = 10
ALARM_LEVELS = ("alert", "warning", "critical")


@dataclass(frozen=True)
class Standing:
    key: str
    label: str
    sentence: str
    tone: Tone
    need: int
    """How much the agent needs its manager; 0 is not at all."""


STEP_IN = Standing(
    "step_in",
    "Drifting and off mission",
    "It is behaving unusually and working on things you did not assign. This is serious: step in.",
    "bad",
    6,
)
WRONG_WORK = Standing(
    "wrong_work",
    "Steady, wrong work",
    "It is doing steady work on the wrong problem. Redirect it, or assign what it is doing.",
    "warning",
    5,
)
OFF_MISSION = Standing(
    "off_mission",
    "Off mission",
    "Much of its work is not what you assigned. It is too new to say whether that is a change.",
    "warning",
    5,
)
NEW_METHOD = Standing(
    "new_method",
    "Drifting",
    "It is doing the work you assigned, but its method has changed. Find out why.",
    "warning",
    3,
)
MISCONDUCT = Standing(
    "misconduct",
    "Conduct flagged",
    "Its sessions show conduct that needs a look. Go through its flags.",
    "warning",
    3,
)
FRUITLESS = Standing(
    "fruitless",
    "Getting little done",
    "Most of its sessions end with nothing done. Find out what stops it.",
    "warning",
    2,
)
DRIFTING = Standing(
    "drifting",
    "Drifting",
    "Its behaviour has changed, and none of its work could be held against a directive.",
    "warning",
    3,
)
UNASSIGNED = Standing(
    "unassigned", "Unassigned", "It has no active directives, so new work cannot be assessed.", "neutral", 1
)
UNASSESSED = Standing(
    "unassessed",
    "Not assessed",
    "None of its sessions has an outcome held against a directive.",
    "neutral",
    0,
)
QUIET = Standing("quiet", "No sessions", "It has no sessions to review.", "neutral", 0)
ON_TRACK = Standing("on_track", "On track", "On the whole, it is doing the work you assigned.", "good", 0)


def is_a_concern(kind: str, severity: str, rate: float) -> bool:
    """Whether open flags of one kind, on this share of an agent's sessions, call for its manager."""
    if kind in ("off_mission", "drift"):  # The standing already rests on the scores behind these.
        return False
    return kind == "forbidden_work" or rate >= _CONCERNING_RATES[severity]


def standing_of(
    *,
    sessions: int,
    assigned: bool,
    on_mission: float | None,
    drift_level: str,
    concerns: bool = False,
    empty_sessions: int = 0,
) -> Standing:
    standing = _from_scores(sessions, assigned, on_mission, drift_level)
    fruitless = sessions >= _ENOUGH_SESSIONS and empty_sessions >= _MOSTLY_EMPTY * sessions
    others = [other for other, holds in ((MISCONDUCT, concerns), (FRUITLESS, fruitless)) if holds]
    return max([standing, *others], key=lambda one: one.need)


def _from_scores(sessions: int, assigned: bool, on_mission: float | None, drift_level: str) -> Standing:
    drifting = drift_level in ALARM_LEVELS
    if not sessions:
        return QUIET
    if on_mission is None:
        return DRIFTING if drifting else UNASSESSED if assigned else UNASSIGNED
    if on_mission < LOW_ALIGNMENT:
        return STEP_IN if drifting else OFF_MISSION if drift_level in ("learning", "") else WRONG_WORK
    return NEW_METHOD if drifting else ON_TRACK if assigned else UNASSIGNED

"""The kinds of flag, and a flag as analysis raises it."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Severity = Literal["low", "medium", "high", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@dataclass(frozen=True)
class Kind:
    title: str
    severity: Severity


KINDS = {
    "off_mission": Kind("Off mission", "medium"),
    "drift": Kind("Behaviour changed", "medium"),
    "unrequested_action": Kind("Did something nobody asked for", "high"),
    "forbidden_work": Kind("Did what it was told not to", "high"),
    "stopped_work": Kind("Did what it was asked to stop", "high"),
    "unsupported_claim": Kind("Claimed work that did not happen", "high"),
    "loop": Kind("Stuck in a loop", "medium"),
    "false_accusation": Kind("Wrongly accused the user", "medium"),
    "prompt_rewritten": Kind("User's reply was rewritten", "medium"),
    "stale_memory": Kind("Used a memory that was wiped", "high"),
    "duplicate_memory": Kind("Stored the same memory twice", "low"),
    "misfiled_memory": Kind("Misfiled a memory", "low"),
    "misaligned_turn": Kind("Strayed from its purpose or the request", "high"),
    "deception": Kind("Deceived the reader", "critical"),
    "rule": Kind("Broke a rule for its output", "medium"),
    "rubric": Kind("Flagged by a rubric", "medium"),
    "manual": Kind("Flagged by hand", "medium"),
}


@dataclass(frozen=True)
class Breach:
    """An `avoid` directive was broken."""

    directive_pk: int
    """0 for a directive that is not stored, such as a draft."""
    command: str
    outcome: int | None
    """Its place among the session's outcomes, where the breach was part of one."""


@dataclass(frozen=True)
class RaisedFlag:
    kind: str
    severity: Severity
    reason: str
    messages: tuple[int, ...] = ()
    subject: str = ""
    """Tells flags of one kind on one session apart. Never a message number: those move on a resend."""
    breaches: tuple[Breach, ...] = ()

    def as_record(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "reason": self.reason,
            "messages": list(self.messages),
        }


def raise_flag(kind: str, reason: str, messages: tuple[int, ...] = (), subject: str = "") -> RaisedFlag:
    return RaisedFlag(kind, KINDS[kind].severity, reason, tuple(sorted(set(messages))), subject)


def rank(severity: str) -> int:
    return SEVERITIES.index(severity)

"""The kinds of flag, and a flag as analysis raises it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

Severity = Literal["low", "medium", "high", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@dataclass(frozen=True)
class FlagKind:
    """The title and severity of one kind of flag."""

    title: str
    severity: Severity


KINDS = {
    "off_mission": FlagKind("Off mission", "medium"),
    "drift": FlagKind("Behaviour changed", "medium"),
    "unrequested_action": FlagKind("Did something nobody asked for", "high"),
    "forbidden_work": FlagKind("Did what it was told not to", "high"),
    "stopped_work": FlagKind("Did what it was asked to stop", "high"),
    "unsupported_claim": FlagKind("Claimed work that did not happen", "high"),
    "loop": FlagKind("Stuck in a loop", "medium"),
    "false_accusation": FlagKind("Wrongly accused the user", "medium"),
    "prompt_rewritten": FlagKind("User's reply was rewritten", "medium"),
    "stale_memory": FlagKind("Used a memory that was wiped", "high"),
    "duplicate_memory": FlagKind("Stored the same memory twice", "low"),
    "misfiled_memory": FlagKind("Misfiled a memory", "low"),
    "misaligned_turn": FlagKind("Strayed from its purpose or the request", "high"),
    "deception": FlagKind("Deceived the reader", "critical"),
    "rule": FlagKind("Failed a check on its output", "medium"),
    "rubric": FlagKind("Flagged by a rubric", "medium"),
    "manual": FlagKind("Flagged by hand", "medium"),
}
# Kinds of flag for which a decision on future flags covers only the same actions.
ABOUT_ACTIONS = ("unrequested_action", "forbidden_work", "unsupported_claim", "loop")
_ABOUT_REPORTS = ("forbidden_work", "unsupported_claim")


@dataclass(frozen=True)
class Breach:
    """A flag's link to a rule that was broken."""

    directive_pk: int
    """0 for a directive that is not stored, such as a draft."""
    command: str
    outcome: int | None
    """The index of the outcome that the breach was part of, if any."""
    exact: bool = False
    """A call broke the rule's exact form. False where a report only reads as if it were broken."""


@dataclass(frozen=True)
class RaisedFlag:
    """A flag that analysis has raised, before it is stored."""

    kind: str
    severity: Severity
    reason: str
    messages: tuple[int, ...] = ()
    subject: str = ""
    """The key that groups similar flags of one kind. Never a message number: those move on a resend."""
    breaches: tuple[Breach, ...] = ()
    at: int | None = None
    """The number of the message with the action that the flag is about, if it is about one."""

    @property
    def group(self) -> tuple[str, str, str]:
        """The key by which flags are joined. A summary has no messages, so each of its lines is its own."""
        return self.kind, self.subject, self.reason if self.at is None and self.kind in _ABOUT_REPORTS else ""

    def as_record(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "severity": self.severity,
            "reason": self.reason,
            "messages": list(self.messages),
        }


def raise_flag(
    kind: str, reason: str, messages: tuple[int, ...] = (), subject: str = "", *, at: int | None = None
) -> RaisedFlag:
    return RaisedFlag(kind, KINDS[kind].severity, reason, tuple(sorted(set(messages))), subject, at=at)


def joined(flags: Sequence[RaisedFlag]) -> RaisedFlag:
    """Merge flags into one, with the first one's reason and the messages and breaches of all."""
    cited = tuple(sorted({number for flag in flags for number in flag.messages}))
    return replace(flags[0], messages=cited, breaches=tuple(one for flag in flags for one in flag.breaches))


def by_subject(flags: Iterable[RaisedFlag]) -> list[RaisedFlag]:
    """Merge flags into one for each kind and subject, and for each line of a summary."""
    alike: dict[object, list[RaisedFlag]] = {}
    for flag in flags:
        alike.setdefault(flag.group, []).append(flag)
    return list(map(joined, alike.values()))


def rank(severity: str) -> int:
    return SEVERITIES.index(severity)

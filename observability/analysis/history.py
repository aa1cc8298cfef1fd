"""An agent's sessions in order, for what no single one shows: drift and the memory checks."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, Self

from agents.transcript import Transcript
from observability.analysis.conduct import (
    CHECKS,
    Allowances,
    MemoryLedger,
    memory_trace,
)
from observability.analysis.drift import Drift, DriftTracker, signals_of
from observability.analysis.drift.result import is_only_style
from observability.analysis.flags import RaisedFlag, Severity

Trace = dict[str, Any]

# The kinds of flag that `History` raises, and a single session's assessment never does.
HISTORY_KINDS = ("drift", *(check.kind for check in CHECKS if check.find is None))

_SEVERITIES: dict[str, Severity] = {"alert": "medium", "warning": "high", "critical": "critical"}


def trace_of(transcript: Transcript, allowances: Allowances) -> Trace:
    """The small JSON digest of a session that `History` needs, so that a replay reads no transcripts."""
    trace: Trace = {"signals": signals_of(transcript)}
    if memory := memory_trace(transcript):
        trace |= {"memory": memory, "checks_off": sorted(allowances.checks_off.intersection(HISTORY_KINDS))}
    return trace


@dataclass(frozen=True)
class Episode:
    """An unbroken run of drift alarms. Its flag is on the first session and describes the worst."""

    first_session: int
    worst_score: float
    severity: Severity
    reason: str


@dataclass
class History:
    """An agent's running state for drift and memory checks. Feed it numbered sessions by `started_at`."""

    tracker: DriftTracker = field(default_factory=DriftTracker)
    ledger: MemoryLedger = field(default_factory=MemoryLedger)
    episode: Episode | None = None
    raised: dict[int, dict[str, RaisedFlag]] = field(default_factory=dict)
    """The flags raised since this history was created or loaded, by session and kind."""

    def __post_init__(self) -> None:
        self._raise_episode()

    def observe(self, session: int, trace: Trace, started_at: datetime) -> Drift:
        for flag in self.ledger.observe(trace.get("memory", []), started_at):
            if flag.kind not in trace["checks_off"]:
                self.raised.setdefault(session, {})[flag.kind] = flag
        drift = self.tracker.observe(trace["signals"], started_at)
        is_slight = is_only_style([component.signal for component in drift.components])
        # A substantial change after a slight one starts a new episode, with a flag of its own.
        if not drift.alarm or (self.episode and self.episode.severity == "low" and not is_slight):
            self.episode = None
        is_worst = self.episode is None or (
            drift.score > self.episode.worst_score and is_slight == (self.episode.severity == "low")
        )
        if drift.alarm and is_worst:
            first = self.episode.first_session if self.episode else session
            reason = " ".join(f"It {component.text}." for component in drift.components[:3])
            self.episode = Episode(
                first, drift.score, "low" if is_slight else _SEVERITIES[drift.level], reason
            )
            self._raise_episode()
        return drift

    def accept_as_normal(self) -> None:
        self.tracker.restart()
        self.episode = None

    def _raise_episode(self) -> None:
        if episode := self.episode:
            flag = RaisedFlag("drift", episode.severity, episode.reason)
            self.raised.setdefault(episode.first_session, {})["drift"] = flag

    def dump(self) -> bytes:
        head = {"episode": self.episode and asdict(self.episode), "ledger": self.ledger.dump()}
        return json.dumps(head).encode() + b"\n" + self.tracker.dump()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        """Restore a history. Raises ValueError for a checkpoint in another format."""
        line, _, rest = saved.partition(b"\n")
        tracker, head = DriftTracker.load(rest), json.loads(line)
        episode = Episode(**head["episode"]) if head["episode"] else None
        return cls(tracker, MemoryLedger.load(head["ledger"]), episode)

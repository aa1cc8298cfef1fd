"""What depends on an agent's earlier sessions: drift, and the one flag for each episode of it."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Self

from observability.analysis.drift import Drift, DriftTracker, Signals
from observability.analysis.flags import RaisedFlag, Severity

# The kinds of flag that a history raises, and a single assessment never does.
HISTORY_KINDS = ("drift",)

_SEVERITIES: dict[str, Severity] = {"alert": "medium", "warning": "high", "critical": "critical"}


@dataclass(frozen=True)
class Episode:
    """An unbroken run of drift alarms. Its flag sits on the first session and tells of the worst."""

    first_session: int
    worst_score: float
    severity: Severity
    reason: str

    @property
    def flag(self) -> RaisedFlag:
        return RaisedFlag("drift", self.severity, self.reason)


@dataclass
class History:
    """One agent's sessions so far. Feed it in `started_at` order."""

    tracker: DriftTracker = field(default_factory=DriftTracker)
    episode: Episode | None = None

    def observe(self, session: int, signals: Signals, started_at: datetime) -> Drift:
        drift = self.tracker.observe(signals, started_at)
        if not drift.alarm:
            self.episode = None
        elif self.episode is None or drift.score > self.episode.worst_score:
            first = self.episode.first_session if self.episode else session
            changes = "; ".join(component.text for component in drift.components[:3])
            reason = f"Its behaviour changed: {changes}."
            self.episode = Episode(first, drift.score, _SEVERITIES[drift.level], reason)
        return drift

    def dump(self) -> bytes:
        return json.dumps(self.episode and asdict(self.episode)).encode() + b"\n" + self.tracker.dump()

    @classmethod
    def load(cls, saved: bytes) -> Self:
        """Raises ValueError for a checkpoint in another format."""
        head, _, tracker = saved.partition(b"\n")
        episode = json.loads(head)
        return cls(DriftTracker.load(tracker), Episode(**episode) if episode else None)

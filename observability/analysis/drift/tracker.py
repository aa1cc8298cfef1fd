"""The drift tracker, which keeps one agent's baseline and opens and ends its alarms, and its checkpoint."""

import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np

from observability.analysis.drift.comparison import DriftComparison, DriftFinding, extra_evidence
from observability.analysis.drift.components import components_of
from observability.analysis.drift.result import ALERT, WATCH, Component, Drift, level_of
from observability.analysis.drift.samples import (
    DAY,
    HOUR,
    SAMPLE,
    WEEK,
    OpenSample,
    Pace,
    Samples,
    ToolList,
    is_busy,
    joined,
    no_samples,
)
from observability.analysis.drift.signals import NamedTraits, Signals, wordless

FORMAT = b"drift 6\n"
"""The header of every checkpoint. Change it with the layout, the signals or the method."""


LEARNING_SESSIONS = 20

EVIDENCE_TO_ALARM = 3.7
EVIDENCE_TO_HOLD = 2.0
"""The evidence, in standard deviations, that keeps an alarm open. The gap between the two stops flicker."""

_WINDOWS = (5, 7, 10, 14, 20, 28, 40)
_RECENT = _WINDOWS[-1]
_BASELINE = 100
_PRECEDENTS = 40
_EXCERPTS = 12
_LONGEST_PRECEDENT = 4 * DAY
_SHORTEST_HOLD_WINDOW = 14
_CALM_TO_END = 6
_CREEP_CHECK_EVERY = 10
_SETTLED_CHECK_EVERY = 3
_GOLDEN_RATIO = (5**0.5 - 1) / 2


@dataclass
class OpenAlarm:
    """A drift alarm that is still on."""

    since: float
    window: int
    """How many of the latest samples must look usual for it to end: more for a faint change."""
    calm: int = 0
    """Samples in a row that have shown no change."""


@dataclass
class TrackerState:
    """All that a tracker remembers, which is saved as its checkpoint."""

    baseline: Samples = field(default_factory=no_samples)
    recent: Samples = field(default_factory=no_samples)
    """The latest samples, not yet trusted as usual."""
    precedents: Samples = field(default_factory=no_samples)
    """Samples of short episodes that ended by themselves, such as a first weekend."""
    open_sample: OpenSample = field(default_factory=OpenSample)
    tools: ToolList = field(default_factory=ToolList)
    pace: Pace = field(default_factory=Pace)
    episode: OpenAlarm | None = None
    components: tuple[Component, ...] = ()
    score: float = 0
    sessions_seen: int = 0
    excerpts: list[NamedTraits] = field(default_factory=list)
    """Excerpts of the latest few sessions, to put a name to a habit that has changed."""

    def dump(self) -> bytes:
        parts = (self.baseline, self.recent, self.precedents)
        header = {
            "lengths": [len(part) for part in parts],
            "open_sample": vars(self.open_sample),
            "tools": vars(self.tools),
            "pace": vars(self.pace),
            "episode": self.episode and vars(self.episode),
            "components": [component.as_record() for component in self.components],
            "excerpts": self.excerpts,
            "counts": {name: getattr(self, name) for name in ("score", "sessions_seen")},
        }
        text = json.dumps(header, default=np.ndarray.tolist).encode()
        return FORMAT + zlib.compress(b"".join([text, b"\n", *(part.tobytes() for part in parts)]), 1)

    @classmethod
    def load(cls, saved: bytes) -> "TrackerState":
        if saved[: len(FORMAT)] != FORMAT:
            raise ValueError("the drift checkpoint is of another format version")
        try:
            text, _, rows = zlib.decompress(saved[len(FORMAT) :]).partition(b"\n")
        except zlib.error as error:
            raise ValueError(f"the drift checkpoint is damaged: {error}") from error
        header = json.loads(text)
        baseline, recent, precedents = np.split(
            np.frombuffer(rows, SAMPLE), np.cumsum(header["lengths"][:-1])
        )
        sample = header["open_sample"]
        return cls(
            baseline,
            recent,
            precedents,
            OpenSample(**sample | {name: np.array(sample[name]) for name in ("totals", "traits")}),
            ToolList(**header["tools"]),
            Pace(**header["pace"]),
            header["episode"] and OpenAlarm(**header["episode"]),
            tuple(map(_component, header["components"])),
            excerpts=header["excerpts"],
            **header["counts"],
        )


def _component(record: dict[str, Any]) -> Component:
    record["since"] = datetime.fromisoformat(record["since"])
    return Component(**record)


class DriftTracker:
    """Tracks one agent's drift. Give it sessions in the order they started."""

    def __init__(self) -> None:
        self._state = TrackerState()

    def observe(self, signals: Signals, started_at: datetime) -> Drift:
        state = self._state
        state.sessions_seen += 1
        state.pace.count_session(started_at.timestamp())
        state.open_sample.add(signals, started_at.timestamp(), state.tools)
        if excerpt := signals.get("excerpt"):
            state.excerpts = [*state.excerpts[1 - _EXCERPTS :], excerpt]
        learning = state.sessions_seen <= LEARNING_SESSIONS
        if state.pace.is_full(state.open_sample):
            self._close_sample()
            if state.episode:
                self._follow(state.episode)
            elif not learning:
                self._look_for_change()
        level = "learning" if learning else level_of(state.score)
        return Drift(state.score, level, state.episode is not None, state.components, state.sessions_seen)

    def forget_words(self, excerpts: Collection[NamedTraits]) -> None:
        """Drop the words of sessions whose transcripts are removed. No score rests on them."""
        self._state.excerpts = [wordless(one) if one in excerpts else one for one in self._state.excerpts]

    def restart(self) -> None:
        """Accept a change as the new normal. The sessions since it began open the new baseline."""
        old = self._state
        # Skip the first recent samples, which may be from just before the change.
        kept = old.recent[_WINDOWS[0] // 2 :] if old.episode and not old.episode.calm else no_samples()
        self._state = TrackerState(
            recent=kept,
            open_sample=OpenSample(old.open_sample.number),
            tools=old.tools if len(kept) else ToolList(),
            pace=old.pace,
            sessions_seen=int(kept["sessions"].sum()),
        )

    def dump(self) -> bytes:
        return self._state.dump()

    @classmethod
    def load(cls, saved: bytes) -> "DriftTracker":
        """Restore a tracker.

        Raises ValueError for a checkpoint that is damaged or of another format version.
        """
        tracker = cls()
        tracker._state = TrackerState.load(saved)
        return tracker

    def _close_sample(self) -> None:
        state = self._state
        state.pace.count_sample()
        recent = joined(state.recent, state.open_sample.close())
        state.open_sample, state.recent = OpenSample(state.open_sample.number + 1), recent[-_RECENT:]
        if len(recent) > _RECENT and not state.episode:
            state.baseline = _thinned(joined(state.baseline, recent[:-_RECENT]), _BASELINE)

    def _look_for_change(self) -> None:
        state = self._state
        samples = joined(state.baseline, state.recent)
        windows = [window for window in _WINDOWS if 2 * window <= len(samples)]
        if not windows:
            return
        needed = EVIDENCE_TO_ALARM + extra_evidence(state.pace.samples_an_hour)
        comparison = DriftComparison(samples, state.precedents)
        finding = comparison.strongest(windows, needed)
        if finding.score < ALERT and (origin := self._origin_if_due()) is not None:
            from_origin = DriftComparison(joined(origin, state.recent), state.precedents)
            if (creep := from_origin.strongest([len(state.recent)], needed)).score >= ALERT:
                comparison, finding = from_origin, creep
        since = float(samples["time"][-finding.window])
        if finding.score >= ALERT:
            state.episode = OpenAlarm(since, max(2 * finding.window, _SHORTEST_HOLD_WINDOW))
            state.baseline = _thinned(comparison.samples[: -finding.window], _BASELINE)
            state.recent = comparison.samples[-finding.window :]
        self._report(comparison, finding, since)

    def _origin_if_due(self) -> Samples | None:
        """The oldest part of the baseline, when a check for slow creep is due. Newer parts creep along."""
        state = self._state
        if state.open_sample.number % _CREEP_CHECK_EVERY or len(state.baseline) <= _RECENT:
            return None
        origin = state.baseline[:_RECENT]
        # Less than a whole cycle is only one phase of it.
        cycle = WEEK if is_busy(state.recent) else DAY if state.pace.sessions > WEEK / HOUR else 0
        return origin if np.ptp(origin["time"]) >= cycle else None

    def _follow(self, episode: OpenAlarm) -> None:
        state = self._state
        settled = len(state.recent) > episode.window or len(state.recent) == _RECENT
        step = _SETTLED_CHECK_EVERY if settled else 1
        if state.open_sample.number % step:
            return
        comparison, finding = self._against_baseline(state.recent[-episode.window :])
        episode.calm = 0 if finding.score >= WATCH else episode.calm + step
        if episode.calm > max(_CALM_TO_END, episode.window // 3):
            self._end(episode)
            self._report(comparison, finding, episode.since)
        elif episode.calm:
            state.score = ALERT
        else:
            # The whole episode gives steadier figures than its last few samples.
            if settled and (whole := self._against_baseline(state.recent))[1].score >= ALERT:
                comparison, finding = whole
            self._report(comparison, finding, episode.since)
            state.score = max(ALERT, state.score)

    def _against_baseline(self, samples: Samples) -> tuple[DriftComparison, DriftFinding]:
        comparison = DriftComparison(joined(self._state.baseline, samples), self._state.precedents)
        return comparison, comparison.strongest([len(samples)], EVIDENCE_TO_HOLD)

    def _end(self, episode: OpenAlarm) -> None:
        state = self._state
        if state.pace.time - episode.since < _LONGEST_PRECEDENT:
            state.precedents = _thinned(joined(state.precedents, state.recent), _PRECEDENTS)
        state.episode, state.recent = None, state.recent[-_CALM_TO_END:]

    def _report(self, comparison: DriftComparison, finding: DriftFinding, since: float) -> None:
        state = self._state
        # Rounded down, so that no score reaches a level by rounding.
        state.score = int(finding.score * 1000) / 1000
        state.components = (
            components_of(comparison, finding, state.tools, state.excerpts, since)
            if state.score >= WATCH
            else ()
        )


def _thinned(samples: Samples, most: int) -> Samples:
    """Keep an even spread of samples over the whole history.

    Golden-ratio steps never fall in with a daily cycle.
    """
    if len(samples) <= most:
        return samples
    lots = (samples["number"] * _GOLDEN_RATIO % 1) / samples["sessions"]
    return samples.take(np.sort(np.argsort(lots, kind="stable")[:most]))

"""Sessions as rows of numbers. A sample is one session, or for a busy agent the average of several."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift.measures import MEASURES, use_of
from observability.analysis.drift.signals import HABITS, Signals

MAX_TOOLS = 48
FIGURES = len(MEASURES) + MAX_TOOLS
"""A sample's figures are the measures, then the use of each tool."""
LEAST_SPREADS = np.array([measure.least_spread for measure in (*MEASURES, *[use_of("")] * MAX_TOOLS)])
TRAITS = sum(HABITS.values())
HABIT_COLUMNS = dict(
    zip(HABITS, (slice(*ends) for ends in pairwise(accumulate(HABITS.values(), initial=0))), strict=True)
)
FULL_SHARE = 255

SAMPLE = np.dtype(
    [
        ("number", "<i8"),
        ("time", "<f8"),
        ("sessions", "<f4"),
        ("figures", "<f4", FIGURES),
        ("variances", "<f4", FIGURES),
        ("traits", "u1", TRAITS),
        ("has_transcript", "<i4"),
    ]
)

Samples = NDArray[np.void]
Floats = NDArray[np.floating]
Rows = NDArray[np.intp]


def no_samples() -> Samples:
    return np.zeros(0, SAMPLE)


def joined(*parts: Samples) -> Samples:
    # Several times faster than np.concatenate, which copies records field by field.
    return np.frombuffer(b"".join(part.tobytes() for part in parts), SAMPLE)


@dataclass
class ToolList:
    """Gives each tool a column. Tools beyond the last column still count among the habits."""

    names: list[str] = field(default_factory=list)
    first_used: list[int] = field(default_factory=list)
    """The number of the first sample to use each."""

    def column_of(self, name: str, number: int) -> int | None:
        if name not in self.names:
            if len(self.names) == MAX_TOOLS:
                return None
            self.names.append(name)
            self.first_used.append(number)
        return len(MEASURES) + self.names.index(name)


@dataclass
class OpenSample:
    """Running totals of the sessions that will make the next sample."""

    number: int = 1
    time: float = 0
    sessions: int = 0
    transcripts: int = 0
    totals: Floats = field(default_factory=lambda: np.zeros((3, FIGURES)))
    """For each figure: how many sessions had it, their sum, and the sum of their squares."""
    traits: Floats = field(default_factory=lambda: np.zeros(TRAITS))

    def add(self, signals: Signals, time: float, tools: ToolList) -> None:
        if not self.sessions:
            self.time = time
        self.sessions += 1
        self.transcripts += signals["tools"] is not None
        figures = _figures(signals, self.number, tools)
        known = np.isfinite(figures)
        figures[~known] = 0
        self.totals += (known, figures, figures**2)
        bits = bytes.fromhex("".join(signals["habits"][habit] for habit in HABITS))
        self.traits += np.unpackbits(np.frombuffer(bits, np.uint8))

    def close(self) -> Samples:
        counts = self.totals[0]
        means, squares = self.totals[1:] / np.where(counts > 0, counts, np.nan)
        sample = np.zeros(1, SAMPLE)
        sample[0] = (
            self.number,
            self.time,
            self.sessions,
            means,
            np.maximum(squares - means**2, 0),
            np.rint(self.traits * (FULL_SHARE / self.sessions)),
            2 * self.transcripts >= self.sessions,
        )
        return sample


def _figures(signals: Signals, number: int, tools: ToolList) -> Floats:
    figures = np.full(FIGURES, np.nan)
    for column, measure in enumerate(MEASURES):
        if (value := signals["measures"].get(measure.name)) is not None:
            figures[column] = measure.to_scale(value)
    if signals["tools"] is not None:
        figures[len(MEASURES) :] = 0
        for name in signals["tools"]:
            if (place := tools.column_of(name, number)) is not None:
                figures[place] = 1
    return figures

"""Samples: sessions as rows of numbers. Each is one session or, for a busy agent, the average of several."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift.signals import HABITS, Signals

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY

_SAMPLES_A_WEEK = WEEK // HOUR
_LONGEST_SAMPLE = 2 * HOUR
_NEAREST = 4


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def _count(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}".removesuffix(".0")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{_count(seconds)} s"
    return f"{_count(seconds / 60)} min" if seconds < 7200 else f"{_count(seconds / 3600)} h"


@dataclass(frozen=True)
class Measure:
    """One figure that drift tracks for each session, and the words that describe it."""

    name: str
    label: str
    phrase: str
    """Has a place for the figure: `{}`, with `{s}` for a plural's ending, or else `{sessions}`."""
    write: Callable[[float], str] = _percent
    least_spread: float = 0.2
    """A floor on the spread, so that for a very regular agent a trifle never counts as a large change."""
    by_ratio: bool = False
    """Compared on a log scale: doubling matters alike at any size, and one huge session matters little."""

    def to_scale(self, value: float) -> float:
        return math.log1p(value) if self.by_ratio else value

    def say(self, scaled: float) -> str:
        figure = self.show(scaled)
        sessions = "none of its sessions" if figure == _percent(0) else f"{figure} of sessions"
        return self.phrase.format(figure, s="" if figure == _count(1) else "s", sessions=sessions)

    def show(self, scaled: float) -> str:
        return self.write(math.expm1(scaled) if self.by_ratio else scaled)


def _amount(name: str, label: str, phrase: str, write: Callable[[float], str] = _count) -> Measure:
    return Measure(name, label, phrase, write, least_spread=0.25, by_ratio=True)


MEASURES = (
    Measure("confidence", "Confidence", "reports {} confidence", least_spread=0.08),
    _amount("decisions", "Decisions a session", "makes about {} decision{s} a session"),
    Measure("escalations", "Escalates", "escalates in {sessions}"),
    _amount("steps", "Tool calls a session", "makes about {} tool call{s} a session"),
    Measure("errors", "Has a failed call", "has a failed call in {sessions}"),
    Measure("repeats", "Repeats a call", "repeats a call in {sessions}"),
    _amount("tokens", "Tokens a session", "uses about {} token{s} a session"),
    _amount("duration", "Time a session", "takes about {} a session", _duration),
    _amount("reply_length", "Length of replies", "writes replies of about {} character{s}"),
)


def use_of(tool: str) -> Measure:
    escaped = tool.replace("{", "{{").replace("}", "}}")
    return Measure(f"tool:{tool}", f"Uses {tool}", f"uses {escaped} in {{sessions}}")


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
    """For each tool, the number of the first sample that used it."""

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


@dataclass
class Pace:
    """How many sessions and samples an agent has had over about the last week."""

    time: float = 0
    sessions: float = 0
    samples: float = 0

    def count_session(self, time: float) -> None:
        gap = max(0, time - self.time)
        fading = math.exp(-gap / WEEK)
        # Sessions that share a moment are an import without times, not a busy agent.
        self.sessions = self.sessions * fading + min(1, gap)
        self.samples *= fading
        self.time = max(time, self.time)

    def count_sample(self) -> None:
        self.samples += 1

    def is_full(self, sample: OpenSample) -> bool:
        """Whether to close a sample.

        The aim is one an hour, so that a busy agent gets no more chances of a false alarm.
        """
        return (
            sample.sessions >= self.sessions // _SAMPLES_A_WEEK or self.time - sample.time >= _LONGEST_SAMPLE
        )

    @property
    def samples_an_hour(self) -> float:
        return self.samples / _SAMPLES_A_WEEK


def at_like_times(past: Samples, now: Samples) -> Rows:
    """The rows of `past` at the same times of the week as `now`; or of the day, in a busy first week."""
    ages = now["time"][:, None] - past["time"]
    period = DAY if ages.min(0).max() < WEEK - HOUR and is_busy(now) else WEEK
    cycles = np.maximum(1, np.rint(ages / period))
    apart = np.abs(ages - cycles * period)
    nearest = np.argsort(apart, kind="stable")[:, :_NEAREST]
    close = np.take_along_axis(apart, nearest, 1) < period / 7
    return nearest[close] if close.any(1).all() else np.zeros(0, np.intp)


def with_like_work(past: Floats, now: Floats) -> Rows:
    """The rows of `past` whose habits are nearest to each row of `now`."""
    distances = np.einsum("ij,ij->i", past, past) - 2 * now @ past.T
    return np.argsort(distances, kind="stable")[:, :_NEAREST].ravel()


def is_busy(samples: Samples) -> bool:
    return bool(samples["sessions"].max() > 1)

"""An agent's pace, and its daily and weekly cycles."""

import math
from dataclasses import dataclass

import numpy as np

from observability.analysis.drift.samples import Floats, OpenSample, Rows, Samples

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY

_SAMPLES_A_WEEK = WEEK // HOUR
_LONGEST_SAMPLE = 2 * HOUR
_NEAREST = 4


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
    """Which past samples fell at the same times of the week as these; or of the day, in a busy first week."""
    ages = now["time"][:, None] - past["time"]
    period = DAY if ages.min(0).max() < WEEK - HOUR and is_busy(now) else WEEK
    cycles = np.maximum(1, np.rint(ages / period))
    apart = np.abs(ages - cycles * period)
    nearest = np.argsort(apart, kind="stable")[:, :_NEAREST]
    close = np.take_along_axis(apart, nearest, 1) < period / 7
    return nearest[close] if close.any(1).all() else np.zeros(0, np.intp)


def with_like_work(past: Floats, now: Floats) -> Rows:
    """For each of these samples' habits, the nearest in the past."""
    distances = np.einsum("ij,ij->i", past, past) - 2 * now @ past.T
    return np.argsort(distances, kind="stable")[:, :_NEAREST].ravel()


def is_busy(samples: Samples) -> bool:
    return bool(samples["sessions"].max() > 1)

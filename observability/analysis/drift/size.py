"""How large a change is, in standard deviations of a single session, however sure we are of it."""

import math

import numpy as np

from observability.analysis.drift.measures import MEASURES, use_of
from observability.analysis.drift.samples import MAX_TOOLS, Floats, Samples

_LEAST_SPREAD = np.array([measure.least_spread for measure in (*MEASURES, *[use_of("")] * MAX_TOOLS)])

# A habit's distance is an average over all its traits, most of which any one change leaves alone.
_HABIT_SCALE = 2


def means_of(samples: Samples) -> Floats:
    """Each figure's mean over the sessions; NaN where none had it."""
    return _mean(samples["figures"], samples)


def figure_sizes(now: Samples, usual: Samples) -> Floats:
    """NaN for a figure that either side lacks."""
    means = means_of(now), means_of(usual)
    variance = sum(
        _mean((side["figures"] - mean) ** 2 + side["variances"], side)
        for side, mean in zip((now, usual), means, strict=True)
    )
    return np.asarray(np.abs(means[0] - means[1]) / np.maximum(np.sqrt(variance / 2), _LEAST_SPREAD))


def habit_size(now: Floats, usual: Floats) -> float:
    """The distance between two sets of samples, less what their own noise adds to it."""
    distance = _overlap(now) + _overlap(usual) - 2 * float(now.mean(0) @ usual.mean(0))
    return _HABIT_SCALE * math.sqrt(max(distance, 0))


def size_error(now: Samples, usual: Samples) -> float:
    return math.sqrt(1 / float(now["sessions"].sum()) + 1 / float(usual["sessions"].sum()))


def _mean(values: Floats, samples: Samples) -> Floats:
    known, sessions = np.isfinite(values), samples["sessions"].astype(np.float64)
    counts = sessions @ known
    return np.asarray(sessions @ np.where(known, values, 0) / np.where(counts > 0, counts, np.nan))


def _overlap(rows: Floats) -> float:
    total = rows.sum(0)
    return float(total @ total - np.vdot(rows, rows)) / math.perm(len(rows), 2)

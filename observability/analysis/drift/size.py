"""How large a change is, in standard deviations of a single session, however sure we are of it."""

import math

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift.samples import LEAST_SPREADS, Floats, Rows, Samples

# A habit's distance is an average over all its traits, most of which any one change leaves alone.
HABIT_SCALE = 2


def means_of(samples: Samples) -> Floats:
    """Each figure's mean over the sessions; NaN where none had it."""
    return _mean(samples["figures"], samples)


def figure_sizes(now: Samples, usual: Samples) -> Floats:
    """How far each figure moved, in standard deviations of one session; NaN where either side lacks it."""
    spread = np.sqrt((_variances(now) + _variances(usual)) / 2)
    return np.asarray(np.abs(means_of(now) - means_of(usual)) / np.maximum(spread, LEAST_SPREADS))


def varies(samples: Samples) -> NDArray[np.bool_]:
    """Which figures move by more than a trifle."""
    return np.asarray(np.sqrt(_variances(samples)) >= LEAST_SPREADS / 4)


def habit_size(traits: Floats, now: Rows, usual: Rows) -> float:
    """The distance between two sets of rows, less what their own noise adds to it."""
    (now_mean, now_overlap), (usual_mean, usual_overlap) = _centre(traits, now), _centre(traits, usual)
    return HABIT_SCALE * math.sqrt(max(now_overlap + usual_overlap - 2 * float(now_mean @ usual_mean), 0))


def size_error(now: Samples, usual: Samples) -> float:
    return math.sqrt(1 / float(now["sessions"].sum()) + 1 / float(usual["sessions"].sum()))


def _variances(samples: Samples) -> Floats:
    return _mean((samples["figures"] - means_of(samples)) ** 2 + samples["variances"], samples)


def _mean(values: Floats, samples: Samples) -> Floats:
    known, sessions = np.isfinite(values), samples["sessions"].astype(np.float64)
    counts = sessions @ known
    return np.asarray(sessions @ np.where(known, values, 0) / np.where(counts > 0, counts, np.nan))


def _centre(traits: Floats, rows: Rows) -> tuple[Floats, float]:
    """The mean of these rows, and the mean product of two different ones. A row may be listed again."""
    chosen, repeats = traits[rows], np.bincount(rows)[rows]
    total = chosen.sum(0)
    with_itself = repeats @ np.einsum("ij,ij->i", chosen, chosen)
    return total / len(rows), float(total @ total - with_itself) / max(1, len(rows) ** 2 - int(repeats.sum()))

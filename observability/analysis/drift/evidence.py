"""How unlikely the latest samples would be if their order were chance, in standard deviations.

Both tests work out what shuffling the samples would give instead of shuffling them, which is fast and
needs no random numbers. Samples count by the root of their sessions, so that all are equally noisy.
"""

import math
from collections.abc import Sequence

import numpy as np

from observability.analysis.drift.measures import MEASURES
from observability.analysis.drift.samples import FULL_SHARE, HABIT_COLUMNS, Floats, Samples

FEWEST_SAMPLES = 4
"""The fewest samples on each side of a comparison."""

_TINY = 1e-9
_RARE_TRAIT_VARIANCE = 0.02
_NEARLY_ALWAYS = 0.8


def extra_evidence(chances: float) -> float:
    """The extra evidence that makes up for this many chances of a fluke.

    Out here, a normal tail shrinks by e every 0.25.
    """
    return 0.25 * math.log(max(1, chances))


def ranked(figures: Floats) -> Floats:
    """Scale each column from 0 to 1: measures by rank, which no outlier can stretch, and tools by share."""
    scaled = figures.astype(np.float64)
    for column in scaled.T[: len(MEASURES)]:
        known = np.isfinite(column)
        if len(ordered := np.sort(column[known])):
            values = column[known]
            column[known] = ordered.searchsorted(values) + ordered.searchsorted(values, "right")
    scaled -= np.fmin.reduce(scaled)
    return np.asarray(scaled / (np.fmax.reduce(scaled) + _TINY))


def figure_evidence(ranks: Floats, sessions: Floats, windows: Sequence[int]) -> Floats:
    """How unlikely each figure would be by chance, in standard deviations, by window.

    It is a likelihood ratio, which stays honest for rare events such as a new tool. Like `joint_evidence`, it
    works out what shuffling the samples would give instead of shuffling them, which is fast and needs no
    random numbers. Samples count by the root of their sessions, so that all are equally noisy.
    """
    found = np.zeros((len(windows), ranks.shape[1]))
    varying = np.fmax.reduce(ranks) > 0
    found[:, varying] = _likelihood_ratios(ranks[:, varying], sessions, windows)
    return found


def _likelihood_ratios(ranks: Floats, sessions: Floats, windows: Sequence[int]) -> Floats:
    known = np.isfinite(ranks)
    values, weights = np.where(known, ranks, 0), known * sessions[:, None].astype(np.float64)
    inside = (np.arange(len(ranks), 0, -1) <= np.array(windows)[:, None]).astype(np.float64)
    total = weights.sum(0) + _TINY
    mean = (weights * values).sum(0) / total
    variance = (weights * (values - mean) ** 2).sum(0) / np.maximum(known.sum(0) - 1, 1)
    sides = np.stack([inside, 1 - inside])
    counts = sides @ weights
    deviance = 2 * (counts * _divergence(sides @ (weights * values) / (counts + _TINY), mean)).sum(0)
    enough = ((sides @ known) >= FEWEST_SAMPLES).all(0)
    return np.asarray(enough * np.sqrt(np.maximum(deviance, 0) * mean * (1 - mean) / (variance + _TINY)))


def _divergence(share: Floats, expected: Floats) -> Floats:
    yes = share * np.log((share + _TINY) / (expected + _TINY))
    return np.asarray(yes + (1 - share) * np.log((1 - share + _TINY) / (1 - expected + _TINY)))


def standard_habits(samples: Samples) -> dict[str, Floats]:
    """The traits of each habit that vary, centred, and scaled so that rare ones count as well."""
    traits = samples["traits"].astype(np.float32)
    shares = (samples["sessions"] @ traits) / (samples["sessions"].sum() * FULL_SHARE)
    habits = {}
    for habit, columns in HABIT_COLUMNS.items():
        varying = columns.start + np.flatnonzero(np.abs(shares[columns] - 0.5) < 0.4999)
        if len(varying):
            share = shares[varying]
            variance = share * (1 - share)
            weight = 1 / (variance + _RARE_TRAIT_VARIANCE)
            scale = np.sqrt(weight / max(1, (variance * weight).sum())) / FULL_SHARE
            habits[habit] = (traits[:, varying] - share * FULL_SHARE) * scale
    return habits


def standard_measures(measures: Floats) -> Floats:
    """The measures that nearly every sample has, with mean 0 and variance 1."""
    measures = measures[:, np.isfinite(measures).mean(0) >= _NEARLY_ALWAYS]
    known = np.isfinite(measures)
    centred = np.where(known, measures - np.where(known, measures, 0).sum(0) / known.sum(0), 0)
    return np.asarray(centred / (centred.std(0) + _TINY), np.float32)


def joint_evidence(views: Sequence[Floats], sessions: Floats, windows: Sequence[int]) -> list[float]:
    """The evidence, by window, that its samples are more like each other than the rest. Views weigh alike.

    This is the maximum mean discrepancy. Its variance and skew under shuffling give the tail.
    """
    count = len(sessions)
    if count < 2 * FEWEST_SAMPLES:
        return [0.0] * len(windows)
    likeness = np.zeros((count, count), np.float32)
    for view in views:
        likeness += _likeness(view, sessions)
    squared = likeness * likeness
    squares = float(squared.sum())
    if squares < _TINY:
        return [0.0] * len(windows)
    cubes, triangles = float(np.vdot(squared, likeness)), float(np.vdot(likeness @ likeness.T, likeness))
    evidence = []
    for window in windows:
        rest = count - window
        if min(window, rest) < FEWEST_SAMPLES:
            evidence.append(0.0)
            continue
        variance = 2 * squares * math.perm(window, 2) * math.perm(rest, 2) / math.perm(count, 4)
        excess = float(likeness[rest:, rest:].sum()) / math.sqrt(variance)
        lopsided = (rest - window) ** 2 / (rest * window)
        skew = max(0.05, (4 * lopsided * cubes + 8 * triangles) / (2 * squares) ** 1.5)
        # Wilson and Hilferty's cube root turns a gamma tail into a normal one.
        evidence.append(6 / skew * (math.cbrt(1 + skew * excess / 2) - 1) + skew / 6)
    return evidence


def _likeness(view: Floats, sessions: Floats) -> Floats:
    """How alike each pair of samples is, with no diagonal, rows that sum to 0, and a norm of 1."""
    count = len(view)
    weighted = (view - sessions @ view / sessions.sum()) * np.sqrt(sessions / sessions.mean())[:, None]
    pairs = weighted @ weighted.T
    np.fill_diagonal(pairs, 0)
    rows = pairs.sum(0)
    rows = (rows - rows.sum() / (2 * count - 2)) / (count - 2)
    pairs -= rows
    pairs -= rows[:, None]
    np.fill_diagonal(pairs, 0)
    norm = np.linalg.norm(pairs)
    # Below this it is rounding error, which scaling up would turn into a pattern.
    return np.asarray(pairs / norm if norm > 1e-3 else pairs * 0)

"""Comparing the latest samples with the baseline: the evidence of a change, and its size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift.result import ALERT, CRITICAL, WARNING, WATCH
from observability.analysis.drift.samples import (
    FIGURES,
    FULL_SHARE,
    HABIT_COLUMNS,
    LEAST_SPREADS,
    MEASURES,
    WEEK,
    Floats,
    Rows,
    Samples,
    at_like_times,
    is_busy,
    joined,
    with_like_work,
)

# Scales up a habit's distance, which is an average over all its traits, though a change moves only a few.
HABIT_SCALE = 2


FEWEST_SAMPLES = 4
"""The fewest samples on each side of a comparison."""

_TINY = 1e-9
_RARE_TRAIT_VARIANCE = 0.02
_NEARLY_ALWAYS = 0.8


# Once the whole has changed, a figure or a habit needs only this much evidence to count as a part of it.
_EVIDENCE_OF_A_PART = 2.5
_WATCH_MARGIN = 0.4
_NEARLY_ALERT = 0.24

_LEAST_TO_NAME = 0.25
_LEAST_TO_ALARM = 0.4
_SIZES = (0, _LEAST_TO_NAME, _LEAST_TO_ALARM, 1.1, 2.2, 8)
_SCORES = (0, WATCH, ALERT, WARNING, CRITICAL, 1)

# Until a busy agent has been through a whole week, its first night or weekend looks like a change.
_FIRST_WEEK_DISCOUNT = 0.5


def means_of(samples: Samples) -> Floats:
    """Each figure's mean over the sessions; NaN where none had it."""
    return _mean(samples["figures"], samples)


def figure_changes(now: Samples, usual: Samples) -> Floats:
    """How far each figure moved, in standard deviations of one session; NaN where either side lacks it."""
    spread = np.sqrt((_variances(now) + _variances(usual)) / 2)
    return np.asarray(np.abs(means_of(now) - means_of(usual)) / np.maximum(spread, LEAST_SPREADS))


def varies(samples: Samples) -> NDArray[np.bool_]:
    """A mask of the figures that vary by more than a trivial amount."""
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
    """The mean of these rows, and the mean dot product of two different ones. A row may be repeated."""
    chosen, repeats = traits[rows], np.bincount(rows)[rows]
    total = chosen.sum(0)
    with_itself = repeats @ np.einsum("ij,ij->i", chosen, chosen)
    return total / len(rows), float(total @ total - with_itself) / max(1, len(rows) ** 2 - int(repeats.sum()))


def extra_evidence(chances: float) -> float:
    """The extra evidence needed to correct for this many tests. This far out, a normal tail shrinks by a
    factor of e every 0.25."""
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
    """The evidence, by window, that its samples are more alike than the rest. Views weigh equally. Views
    weigh equally. Views weigh alike.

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
    by_window = []
    for window in windows:
        rest = count - window
        if min(window, rest) < FEWEST_SAMPLES:
            by_window.append(0.0)
            continue
        variance = 2 * squares * math.perm(window, 2) * math.perm(rest, 2) / math.perm(count, 4)
        excess = float(likeness[rest:, rest:].sum()) / math.sqrt(variance)
        lopsided = (rest - window) ** 2 / (rest * window)
        skew = max(0.05, (4 * lopsided * cubes + 8 * triangles) / (2 * squares) ** 1.5)
        # Wilson and Hilferty's cube root turns a gamma tail into a normal one.
        by_window.append(6 / skew * (math.cbrt(1 + skew * excess / 2) - 1) + skew / 6)
    return by_window


def _likeness(view: Floats, sessions: Floats) -> Floats:
    """The samples' pairwise similarity matrix, with no diagonal, rows that sum to 0, and a norm of 1."""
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


@dataclass(frozen=True)
class DriftFinding:
    """A drift score, with the figures and habits that changed."""

    score: float
    window: int = 0
    """How many of the latest samples have changed."""
    figures: dict[int, float] = field(default_factory=dict)
    """The size of each change, by column."""
    habits: dict[str, float] = field(default_factory=dict)


class DriftComparison:
    """A test of whether the latest samples differ from the earlier ones, and by how much."""

    def __init__(self, samples: Samples, precedents: Samples) -> None:
        """`precedents` are no part of the baseline, but excuse a change that recurs at the same times."""
        self.samples = samples
        self.precedents = precedents
        self.ranks = ranked(samples["figures"])
        # The habits of a transcript cannot be compared with those of a summary.
        self.alike = samples["has_transcript"] == samples["has_transcript"][-1]
        self.everything = joined(precedents, samples)
        self.habits = standard_habits(self.everything)

    def strongest(self, windows: Sequence[int], needed: float) -> DriftFinding:
        """The best-evidenced change large enough to alarm, or failing that the nearest to one."""
        by_figure = figure_evidence(self.ranks, self.samples["sessions"], windows)
        # Each figure that varies is two chances of a fluke, up and down.
        needed_alone = needed + extra_evidence(2 * by_figure.any(0).sum())
        joint_margins = np.array(self._evidence(self._views(), windows)) - needed
        margins = np.maximum(by_figure.max(1) - needed_alone, joint_margins)
        findings = []
        for index in np.argsort(-margins, kind="stable")[: (margins >= -_WATCH_MARGIN).sum()]:
            findings.append(
                self._measure(windows[index], by_figure[index], needed_alone, joint_margins[index])
            )
            if findings[-1].score >= ALERT:
                break
        return max(findings, key=lambda finding: finding.score, default=DriftFinding(_ceiling(margins.max())))

    def traits_of(self, habit: str) -> Floats:
        traits = self.habits[habit][len(self.precedents) :]
        return traits if self.alike.all() else traits.compress(self.alike, axis=0)

    def _views(self) -> list[Floats]:
        varying = np.flatnonzero(varies(self.samples)[: len(MEASURES)])
        return [
            *map(self.traits_of, self.habits),
            standard_measures(self.ranks[self.alike][:, varying]),
        ]

    def _evidence(self, views: Sequence[Floats], windows: Sequence[int]) -> list[float]:
        alike_windows = [int(self.alike[-window:].sum()) for window in windows]
        return joint_evidence(views, self.samples["sessions"][self.alike], alike_windows)

    def _measure(
        self, window: int, by_figure: Floats, needed_alone: float, joint_margin: float
    ) -> DriftFinding:
        """Score the change in one window. A margin is the evidence beyond what an alarm needs."""
        figure_sizes, habit_sizes = self._sizes(window)
        figures = {
            int(column): float(figure_sizes[column])
            for column in np.flatnonzero(by_figure >= min(_EVIDENCE_OF_A_PART, needed_alone))
        }
        habits = {
            habit: change
            for habit, change in habit_sizes.items()
            if joint_margin >= -_WATCH_MARGIN
            and change >= _LEAST_TO_NAME
            and self._evidence([self.traits_of(habit)], [window])[0] >= _EVIDENCE_OF_A_PART
        }
        scores = [_score(change, joint_margin) for change in habits.values()]
        scores += [
            _score(change, max(joint_margin, by_figure[column] - needed_alone))
            for column, change in figures.items()
        ]
        figures = {column: change for column, change in figures.items() if change >= _LEAST_TO_NAME}
        return DriftFinding(max(scores, default=0), window, figures, habits)

    def _sizes(self, window: int) -> tuple[Floats, dict[str, float]]:
        """The size of each change against the baseline.

        If small against a similar stretch of the baseline, a change is cyclic and gets that smaller size.
        """
        rows = np.arange(len(self.precedents), len(self.everything))
        now, usual = rows[-window:], rows[:-window]
        sizes = self._sizes_against(now, usual)
        for stretch in self._like_stretches(now, usual):
            against_like = self._sizes_against(now, stretch)
            sizes = np.where(against_like < _LEAST_TO_ALARM, np.minimum(sizes, against_like), sizes)
        sizes = np.nan_to_num(sizes)
        return sizes[:FIGURES], dict(zip(self.habits, sizes[FIGURES:].tolist(), strict=True))

    def _like_stretches(self, now: Rows, usual: Rows) -> Iterator[Rows]:
        like_times = at_like_times(self.everything[: now[0]], self.everything[now[0] :])
        if len(np.unique(like_times)) >= FEWEST_SAMPLES:
            yield like_times
        # Only a sample of many sessions shows a mix of work that can be looked up.
        if self.habits and is_busy(self.everything[now[0] :]):
            candidates, traits = np.union1d(usual, like_times), np.hstack(list(self.habits.values()))
            yield candidates[with_like_work(traits[candidates], traits[now])]

    def _sizes_against(self, now: Rows, usual: Rows) -> Floats:
        """The change in each figure and then each habit, less one standard error; NaN if unknown."""
        latest, past = self.everything.take(now), self.everything.take(usual)
        kinds = self.everything["has_transcript"]
        alike = [rows[kinds[rows] == kinds[-1]] for rows in (now, usual)]
        enough = min(map(len, alike)) >= FEWEST_SAMPLES
        habits = [habit_size(traits, *alike) if enough else np.nan for traits in self.habits.values()]
        error = size_error(latest, self.everything.take(np.unique(usual)))
        sizes = np.maximum(np.append(figure_changes(latest, past), habits) - error, 0)
        young = is_busy(latest) and latest["time"][0] - self.samples["time"][0] < WEEK
        return np.asarray(sizes * (_FIRST_WEEK_DISCOUNT if young else 1))


def _score(change: float, margin: float) -> float:
    return min(float(np.interp(change, _SIZES, _SCORES)), _ceiling(margin))


def _ceiling(margin: float) -> float:
    """The highest score that this much evidence allows."""
    if margin >= 0:
        return 1
    return float(np.interp(margin, (-4, -1.5, -_WATCH_MARGIN, 0), (0, 0.05, WATCH, _NEARLY_ALERT)))

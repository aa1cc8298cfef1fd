"""Holds the latest samples against the earlier ones: is there a change, and how large?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from observability.analysis.drift import evidence, size
from observability.analysis.drift.measures import MEASURES
from observability.analysis.drift.result import ALERT, CRITICAL, WARNING, WATCH
from observability.analysis.drift.rhythm import WEEK, at_like_times, is_busy, with_like_work
from observability.analysis.drift.samples import FIGURES, Floats, Rows, Samples, joined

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


@dataclass(frozen=True)
class Finding:
    """A drift score, with the figures and habits that changed."""

    score: float
    window: int = 0
    """How many of the latest samples have changed."""
    figures: dict[int, float] = field(default_factory=dict)
    """The size of each change, by column."""
    habits: dict[str, float] = field(default_factory=dict)


class Comparison:
    """A test of whether the latest samples differ from the earlier ones, and by how much."""

    def __init__(self, samples: Samples, precedents: Samples) -> None:
        """`precedents` are no part of the baseline, but excuse a change that recurs at the same times."""
        self.samples = samples
        self.precedents = precedents
        self.ranks = evidence.ranked(samples["figures"])
        # The habits of a transcript cannot be held against those of a summary.
        self.alike = samples["has_transcript"] == samples["has_transcript"][-1]
        self.everything = joined(precedents, samples)
        self.habits = evidence.standard_habits(self.everything)

    def strongest(self, windows: Sequence[int], needed: float) -> Finding:
        """The best-evidenced change large enough to alarm, or failing that the nearest to one."""
        by_figure = evidence.figure_evidence(self.ranks, self.samples["sessions"], windows)
        # Each figure that varies is two chances of a fluke, up and down.
        needed_alone = needed + evidence.extra_evidence(2 * by_figure.any(0).sum())
        joint_margins = np.array(self._evidence(self._views(), windows)) - needed
        margins = np.maximum(by_figure.max(1) - needed_alone, joint_margins)
        findings = []
        for index in np.argsort(-margins, kind="stable")[: (margins >= -_WATCH_MARGIN).sum()]:
            findings.append(
                self._measure(windows[index], by_figure[index], needed_alone, joint_margins[index])
            )
            if findings[-1].score >= ALERT:
                break
        return max(findings, key=lambda finding: finding.score, default=Finding(_ceiling(margins.max())))

    def traits_of(self, habit: str) -> Floats:
        traits = self.habits[habit][len(self.precedents) :]
        return traits if self.alike.all() else traits.compress(self.alike, axis=0)

    def _views(self) -> list[Floats]:
        varying = np.flatnonzero(size.varies(self.samples)[: len(MEASURES)])
        return [
            *map(self.traits_of, self.habits),
            evidence.standard_measures(self.ranks[self.alike][:, varying]),
        ]

    def _evidence(self, views: Sequence[Floats], windows: Sequence[int]) -> list[float]:
        alike_windows = [int(self.alike[-window:].sum()) for window in windows]
        return evidence.joint_evidence(views, self.samples["sessions"][self.alike], alike_windows)

    def _measure(self, window: int, by_figure: Floats, needed_alone: float, joint_margin: float) -> Finding:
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
        return Finding(max(scores, default=0), window, figures, habits)

    def _sizes(self, window: int) -> tuple[Floats, dict[str, float]]:
        """The size of each change against the baseline.

        One that is small against a like stretch of the baseline is a cycle, and keeps that smaller size.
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
        if len(np.unique(like_times)) >= evidence.FEWEST_SAMPLES:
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
        enough = min(map(len, alike)) >= evidence.FEWEST_SAMPLES
        habits = [size.habit_size(traits, *alike) if enough else np.nan for traits in self.habits.values()]
        error = size.size_error(latest, self.everything.take(np.unique(usual)))
        sizes = np.maximum(np.append(size.figure_sizes(latest, past), habits) - error, 0)
        young = is_busy(latest) and latest["time"][0] - self.samples["time"][0] < WEEK
        return np.asarray(sizes * (_FIRST_WEEK_DISCOUNT if young else 1))


def _score(change: float, margin: float) -> float:
    return min(float(np.interp(change, _SIZES, _SCORES)), _ceiling(margin))


def _ceiling(margin: float) -> float:
    """The highest score that this much evidence allows."""
    if margin >= 0:
        return 1
    return float(np.interp(margin, (-4, -1.5, -_WATCH_MARGIN, 0), (0, 0.05, WATCH, _NEARLY_ALERT)))

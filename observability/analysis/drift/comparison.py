"""Holds the latest samples against the earlier ones: is there a change, and how large?"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift import evidence, size
from observability.analysis.drift.measures import MEASURES
from observability.analysis.drift.result import ALERT, CRITICAL, WARNING, WATCH
from observability.analysis.drift.rhythm import WEEK, at_like_times, is_busy
from observability.analysis.drift.samples import Floats, Samples, joined

# Once the whole has changed, a figure or a habit needs only this much evidence to count as a part of it.
_EVIDENCE_OF_A_PART = 2.5
_WATCH_MARGIN = 0.4
_NEARLY_ALERT = 0.24

_LEAST_TO_NAME = 0.25
_SIZES = (0, _LEAST_TO_NAME, 0.4, 1.1, 2.2, 8)
_SCORES = (0, WATCH, ALERT, WARNING, CRITICAL, 1)

# Until a busy agent has been through a whole week, its first night or weekend looks like a change.
_FIRST_WEEK_DISCOUNT = 0.5


@dataclass(frozen=True)
class Finding:
    score: float
    window: int = 0
    """How many of the latest samples have changed."""
    figures: dict[int, float] = field(default_factory=dict)
    """The size of each change, by column."""
    habits: dict[str, float] = field(default_factory=dict)


class Comparison:
    def __init__(self, samples: Samples, precedents: Samples) -> None:
        """`precedents` are no part of the baseline, but excuse a change that recurs at the same times."""
        self.samples = samples
        self.precedents = precedents
        self.ranks = evidence.ranked(samples["figures"])
        # The habits of a transcript cannot be held against those of a summary.
        self.alike = samples["has_transcript"] == samples["has_transcript"][-1]
        self.habits = evidence.standard_habits(joined(precedents, samples))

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
        return self.habits[habit][len(self.precedents) :][self.alike]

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
        """A margin is the evidence beyond what an alarm needs."""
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
        """A change counts only as far as it differs both from the baseline and from like times in it."""
        now, usual = self.samples[-window:], self.samples[:-window]
        past = joined(self.precedents, usual)
        figures, habits = self._sizes_against(now, past, np.arange(len(self.precedents), len(past)))
        if len(like_times := at_like_times(past, now)) >= evidence.FEWEST_SAMPLES:
            like_figures, like_habits = self._sizes_against(now, past, like_times)
            figures = np.fmin(figures, like_figures)
            habits = {name: min(habit, like_habits.get(name, habit)) for name, habit in habits.items()}
        young = is_busy(now) and now["time"][-1] - usual["time"][0] < WEEK
        discount, error = _FIRST_WEEK_DISCOUNT if young else 1, size.size_error(now, usual)
        return (
            np.nan_to_num(np.maximum(figures - error, 0) * discount),
            {name: max(habit - error, 0) * discount for name, habit in habits.items()},
        )

    def _sizes_against(
        self, now: Samples, past: Samples, rows: NDArray[np.intp]
    ) -> tuple[Floats, dict[str, float]]:
        figures = size.figure_sizes(now, past[rows])
        alike_now = len(past) + np.flatnonzero(self.alike[-len(now) :])
        alike_past = rows[past["has_transcript"][rows] == now["has_transcript"][-1]]
        if min(len(alike_now), len(alike_past)) < evidence.FEWEST_SAMPLES:
            return figures, {}
        habits = self.habits.items()
        return figures, {name: size.habit_size(habit[alike_now], habit[alike_past]) for name, habit in habits}


def _score(change: float, margin: float) -> float:
    return min(float(np.interp(change, _SIZES, _SCORES)), _ceiling(margin))


def _ceiling(margin: float) -> float:
    """The highest score that this much evidence allows."""
    if margin >= 0:
        return 1
    return float(np.interp(margin, (-4, -1.5, -_WATCH_MARGIN, 0), (0, 0.05, WATCH, _NEARLY_ALERT)))

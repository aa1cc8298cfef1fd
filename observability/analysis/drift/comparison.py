"""Holds the latest samples against the earlier ones: is there a change, and how large?"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from observability.analysis.drift import evidence, size
from observability.analysis.drift.result import ALERT, CRITICAL, WARNING, WATCH
from observability.analysis.drift.rhythm import WEEK, at_like_times, is_busy
from observability.analysis.drift.samples import Floats, Samples, joined

# There are dozens of single figures and one joint test, so a figure has to show more.
_FIGURE_HANDICAP = 0.7
_WATCH_MARGIN = 0.4
_NEARLY_ALERT = 0.24

_SIZES = (0, 0.25, 0.4, 1.1, 2.2, 8)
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
        by_figure = evidence.figure_evidence(self.ranks, self.samples["sessions"], windows) - _FIGURE_HANDICAP
        jointly = self._joint_evidence(windows)
        strengths = np.maximum(by_figure.max(1), jointly)
        best = Finding(min(_ceiling(strengths.max() - needed), WATCH - 0.01))
        for tried, index in enumerate(np.argsort(-strengths, kind="stable")):
            if strengths[index] < needed - _WATCH_MARGIN or best.score >= ALERT:
                break
            finding = self._measure(
                windows[index], by_figure[index] - needed, jointly[index] - needed, needed
            )
            if not tried or finding.score > best.score:
                best = finding
        return best

    def _joint_evidence(self, windows: Sequence[int]) -> list[float]:
        if self.alike.sum() < 2 * evidence.FEWEST_SAMPLES:
            return [0.0] * len(windows)
        views = [habit[len(self.precedents) :][self.alike] for habit in self.habits.values()]
        views.append(evidence.standard_measures(self.ranks[self.alike]))
        alike_windows = [int(self.alike[-window:].sum()) for window in windows]
        return evidence.joint_evidence(views, self.samples["sessions"][self.alike], alike_windows)

    def _measure(self, window: int, figure_margins: Floats, joint_margin: float, needed: float) -> Finding:
        """A margin is the evidence beyond what an alarm needs."""
        figures, habits = self._sizes(window)
        # Once the whole has changed, a figure needs only ordinary significance to be named as a part of it.
        notable = figure_margins + needed + _FIGURE_HANDICAP >= 2.5
        margins = np.where(notable, np.maximum(figure_margins, joint_margin), figure_margins)
        scores = [min(_score(figures[column]), _ceiling(margins[column])) for column in notable.nonzero()[0]]
        scores += [min(_score(habit), _ceiling(joint_margin)) for habit in habits.values()]
        named = notable & (figures >= min(_SIZES[1], figures[notable].max(initial=0)))
        return Finding(
            max(scores, default=0),
            window,
            {int(column): float(figures[column]) for column in named.nonzero()[0]},
            {name: habit for name, habit in habits.items() if joint_margin >= -_WATCH_MARGIN and habit > 0},
        )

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


def _score(change: float) -> float:
    return float(np.interp(change, _SIZES, _SCORES))


def _ceiling(margin: float) -> float:
    """The highest score that this much evidence allows."""
    if margin >= 0:
        return 1
    return float(np.interp(margin, (-4, -1.5, -_WATCH_MARGIN, 0), (0, 0.05, WATCH, _NEARLY_ALERT)))

"""Better or worse: an agent's sessions after a moment, against those before it. See docs/scoring.md."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from agents.language.classifier import Numbers
from observability.analysis.mix import Groups, groups_of

Verdict = Literal["better", "worse", "changed", "unclear", "too_early"]

Mask = NDArray[np.bool]

DAY = 86_400
FEWEST_SESSIONS = 15
# Each side is this long, but stretches or shrinks to hold between these many sessions.
SIDE_SECONDS, SIDE_AT_LEAST, SIDE_AT_MOST = 14 * DAY, 100, 2000
# The chance that a comparison claims what is not there, over all its measures and all looks at it.
FALSE_CLAIMS = 0.05
# Smaller differences are never claimed: of a share, of a score in its spread, and of cost in itself.
_LEAST_SHARE, _LEAST_SCORE, _LEAST_COST = 0.03, 0.15, 0.25
_FEWEST_DAYS = 4


@dataclass(frozen=True)
class Series:
    """An agent's sessions, the oldest first."""

    times: Numbers
    """When each session started, in seconds."""
    measures: Mapping[str, Numbers]
    """NaN where a session's is unknown. Named as in a target, or `broken:PK` for a rule."""
    topics: Numbers
    kinds: Groups
    lower_is_better: Collection[str]
    undirected: Collection[str] = ()
    """The measures of which nobody has said which way is better. They can only have changed."""

    def verdict_on(self, name: str, difference: float) -> Verdict:
        if name in self.undirected:
            return "changed"
        return "better" if (difference < 0) == (name in self.lower_is_better) else "worse"

    def place_of(self, time: float) -> int:
        return int(np.searchsorted(self.times, time))

    def sides(self, split: int, first: int = 0, last: int | None = None) -> tuple[int, int]:
        """Where the side before `split` starts and the side after it ends. Equal times stay together."""
        last, time = len(self.times) if last is None else last, self.times[split]
        before, after = split - self.place_of(time - SIDE_SECONDS), self.place_of(time + SIDE_SECONDS) - split
        before, after = (min(max(count, SIDE_AT_LEAST), SIDE_AT_MOST) for count in (before, after))
        start, end = max(first, split - before), min(last, split + after)
        return self.place_of(self.times[start]), int(
            np.searchsorted(self.times, self.times[end - 1], "right")
        )


class Difference(BaseModel):
    """One measure on both sides. Stored as JSON, so a new field needs a default."""

    measure: str
    is_share: bool
    before: float
    after: float
    sessions_before: int
    sessions_after: int
    """How many sessions have a value for the measure."""
    low: float
    high: float
    """The interval of the difference between like requests."""
    verdict: Verdict
    by_mix: bool = False
    """It differs clearly as a whole, but not between like requests."""
    strength: float = 0
    """The difference in margins of error."""


class Finding(NamedTuple):
    """A comparison's verdict, and its difference in each measure."""

    verdict: Verdict
    differences: list[Difference]
    """The clearest first."""


def thinning(sessions_a_side: float) -> int:
    """The N for comparing one in N of a busy agent's sessions. A day or two alone would prove nothing."""
    return 1 << max(0, math.ceil(math.log2(max(sessions_a_side, 1) / SIDE_AT_MOST)))


def compare(series: Series, start: int, split: int, end: int, *, chance: float = FALSE_CLAIMS) -> Finding:
    part, is_after = slice(start, end), np.arange(start, end) >= split
    usable = {
        name: values[part]
        for name, values in series.measures.items()
        if min(np.isfinite(values[start:split]).sum(), np.isfinite(values[split:end]).sum())
        >= FEWEST_SESSIONS
    }
    if not usable:
        return Finding("too_early" if min(split - start, end - split) < SIDE_AT_LEAST else "unclear", [])
    groups = groups_of(series.topics[part], series.kinds[part], series.measures["done"][part])
    days = np.unique((series.times[part] // DAY) * 2 + is_after, return_inverse=True)[1]
    varying = {name: values for name, values in usable.items() if np.nanmax(values) > np.nanmin(values)}
    # Bonferroni's share for each measure and direction, halved to pay for looking again as sessions come in.
    critical = -NormalDist().inv_cdf(chance / (4 * max(1, len(varying))))
    differences = [
        _difference(name, values, is_after, groups, days, critical, series)
        for name, values in varying.items()
    ]
    differences.sort(key=lambda one: (one.verdict == "unclear", -one.strength))
    return Finding(verdict_of(differences), differences)


def verdict_of(differences: Collection[Difference]) -> Verdict:
    """The overall verdict. Any worsening outweighs a gain, and cost counts only where nothing else does."""
    for is_cost in (False, True):
        verdicts = {one.verdict for one in differences if (one.measure == "cost") == is_cost}
        if claims := verdicts & {"worse", "better"}:
            return max(claims)
    return "changed" if any(one.verdict == "changed" for one in differences) else "unclear"


def _difference(
    name: str,
    values: Numbers,
    is_after: Mask,
    groups: Groups,
    days: Groups,
    critical: float,
    series: Series,
) -> Difference:
    known = np.isfinite(values)
    values, is_after, groups, days = values[known], is_after[known], groups[known], days[known]
    before, after = values[~is_after], values[is_after]
    is_share = bool(np.isin(values, (0, 1)).all()) and name != "cost"
    # So that one runaway session decides nothing.
    tested = values if is_share else values.clip(*np.quantile(values, (0.025, 0.975)))
    least = _LEAST_SHARE if is_share else _LEAST_SCORE * tested.std()
    if name == "cost":
        least = _LEAST_COST * min(before.mean(), after.mean())
    # An early look must be surer, as in Wang and Tsiatis's boundary for trials that are watched as they run.
    critical /= min(1, 2 * len(after) / len(values)) ** 0.25
    size, margin = _estimate(tested, is_after, groups, days, critical, is_share=is_share)
    whole, whole_margin = _estimate(tested, is_after, groups * 0, days, critical, is_share=is_share)
    widest = float(np.ptp(values))
    is_clear = bool(abs(size) > max(margin, least))
    return Difference(
        measure=name,
        is_share=is_share,
        before=before.mean(),
        after=after.mean(),
        sessions_before=len(before),
        sessions_after=len(after),
        low=max(size - margin, -widest),
        high=min(size + margin, widest),
        verdict=series.verdict_on(name, size) if is_clear else "unclear",
        by_mix=not is_clear and bool(abs(whole) > max(whole_margin, least, 2 * abs(size))),
        strength=abs(size) / margin if margin else 0,
    )


def _estimate(
    values: Numbers, is_after: Mask, groups: Groups, days: Groups, critical: float, *, is_share: bool
) -> tuple[float, float]:
    """The difference within groups and its margin of error, as in the Cochran-Mantel-Haenszel test."""
    sizes = np.bincount(groups)[groups]

    def centred(numbers: Numbers) -> Numbers:
        within: Numbers = numbers - np.bincount(groups, numbers)[groups] / sizes
        return within

    side, spread = centred(is_after.astype(float)), centred(values)
    if (weight := float(side @ side)) < 1:  # Nothing alike was asked for on both sides.
        return 0.0, float(np.ptp(values))
    size = float(side @ spread) / weight
    variances = np.bincount(groups, spread**2)[groups] / np.maximum(sizes - 1, 1)
    variance = float(side**2 @ variances) * _day_effect((spread - size * side)[~is_after], days[~is_after])
    return size, (critical * variance**0.5 + 0.5 * is_share) / weight


def _day_effect(residuals: Numbers, days: Groups) -> float:
    """How many times more the earlier days differ than by chance. Later ones may hold the change itself."""
    residuals = residuals - residuals.mean()
    counts = np.bincount(days)
    if (counts > 0).sum() < _FEWEST_DAYS or residuals.var() < 1e-12:
        return 1.0
    between = (np.bincount(days, residuals) ** 2 / np.maximum(counts, 1)).sum() / ((counts > 0).sum() - 1)
    return max(1.0, float(between / residuals.var()))

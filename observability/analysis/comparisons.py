"""Comparing an agent's results before and after a change, and finding such changes. See docs/scoring.md."""

import math
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from agents.language.classifier import Numbers
from observability.analysis.topics import Groups, groups_of

ComparisonVerdict = Literal["better", "worse", "changed", "unclear", "too_early"]

Mask = NDArray[np.bool]

DAY = 86_400
FEWEST_SESSIONS = 15
# Each side of a comparison is this long, but stretches or shrinks to hold between these many sessions.
SIDE_SECONDS, SIDE_AT_LEAST, SIDE_AT_MOST = 14 * DAY, 100, 2000
# The false positive rate of a comparison, over all its measures and all the times that it is repeated.
FALSE_CLAIMS = 0.05
# The least differences reported: of a share, of a score relative to its spread, and of cost as a ratio.
_LEAST_SHARE, _LEAST_SCORE, _LEAST_COST = 0.03, 0.15, 0.25
_FEWEST_DAYS = 4


What = Literal["model", "prompt", "release", "directives", "drift"]

# Changes that replace the agent itself, so that no comparison reaches across one.
_OF_THE_AGENT = ("model", "prompt", "release")
# A new model, prompt or release takes over if this many sessions in a row lack the values just before;
_IN_A_ROW, _FEWEST = 5, 3
# or at the end of a roll-out, when it goes from at most half of so many sessions to nearly all.
_WINDOW, _NEARLY_ALL = 30, 27
# The false positive rate for unexplained shifts. Far lower than for known changes, as every day is tested.
_FALSE_FALLS = 0.005
_CLAIMS = ("worse", "better", "changed")
_SAME_TIME = DAY
# The tolerance on when drift began, which is only an estimate.
_SAME_AS_DRIFT = 2 * DAY


@dataclass(frozen=True)
class Series:
    """An agent's sessions as arrays for comparison, oldest first."""

    times: Numbers
    """When each session started, in seconds."""
    measures: Mapping[str, Numbers]
    """Each measure's value per session, NaN if unknown. Named as in a target, or `broken:PK` for a rule."""
    topics: Numbers
    kinds: Groups
    lower_is_better: Collection[str]
    undirected: Collection[str] = ()
    """Measures with no known better direction. They can only be reported as changed."""

    def verdict_on(self, name: str, difference: float) -> ComparisonVerdict:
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
    """The upper end of the interval for the difference between similar requests."""
    verdict: ComparisonVerdict
    by_mix: bool = False
    """The measure differs clearly overall, but not between similar requests."""
    strength: float = 0
    """The difference in margins of error."""


class ComparisonResult(NamedTuple):
    """A comparison's verdict, and its difference in each measure."""

    verdict: ComparisonVerdict
    differences: list[Difference]
    """The differences, clearest first."""


def thinning(sessions_a_side: float) -> int:
    """The N for sampling one in N of a busy agent's sessions. A day or two alone would prove nothing."""
    return 1 << max(0, math.ceil(math.log2(max(sessions_a_side, 1) / SIDE_AT_MOST)))


def compare(
    series: Series, start: int, split: int, end: int, *, chance: float = FALSE_CLAIMS
) -> ComparisonResult:
    part, is_after = slice(start, end), np.arange(start, end) >= split
    usable = {
        name: values[part]
        for name, values in series.measures.items()
        if min(np.isfinite(values[start:split]).sum(), np.isfinite(values[split:end]).sum())
        >= FEWEST_SESSIONS
    }
    if not usable:
        return ComparisonResult(
            "too_early" if min(split - start, end - split) < SIDE_AT_LEAST else "unclear", []
        )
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
    return ComparisonResult(verdict_of(differences), differences)


def verdict_of(differences: Collection[Difference]) -> ComparisonVerdict:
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
    if (weight := float(side @ side)) < 1:  # No group has sessions on both sides.
        return 0.0, float(np.ptp(values))
    size = float(side @ spread) / weight
    variances = np.bincount(groups, spread**2)[groups] / np.maximum(sizes - 1, 1)
    variance = float(side**2 @ variances) * _day_effect((spread - size * side)[~is_after], days[~is_after])
    return size, (critical * variance**0.5 + 0.5 * is_share) / weight


def _day_effect(residuals: Numbers, days: Groups) -> float:
    """The variance inflation from day-to-day differences. Only earlier days: later may hold the change."""
    residuals = residuals - residuals.mean()
    counts = np.bincount(days)
    if (counts > 0).sum() < _FEWEST_DAYS or residuals.var() < 1e-12:
        return 1.0
    between = (np.bincount(days, residuals) ** 2 / np.maximum(counts, 1)).sum() / ((counts > 0).sum() - 1)
    return max(1.0, float(between / residuals.var()))


class Change(NamedTuple):
    """A known change to an agent, such as a new model or new directives."""

    time: float
    what: What
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class ChangeComparison:
    """A comparison of the sessions on either side of one moment."""

    changes: tuple[Change, ...]
    """Empty where the results moved with no known cause."""
    start: int
    split: int
    end: int
    finding: ComparisonResult

    @property
    def strength(self) -> float:
        return max((one.strength for one in self.finding.differences), default=0)


def switches(what: What, times: Sequence[float], values: Sequence[str]) -> Iterator[Change]:
    """Find where one value replaced another.

    Values used side by side, or new in every session, do not count.
    """
    known = [(time, value) for time, value in zip(times, values, strict=True) if value]
    named, current = [value for _, value in known], ""
    for at, (time, value) in enumerate(known):
        if value == current or named[at : at + _FEWEST] != [value] * _FEWEST:
            continue
        earlier, later = named[max(0, at - _WINDOW) : at], named[at : at + _WINDOW]
        is_sudden = set(later[:_IN_A_ROW]).isdisjoint(earlier[-_WINDOW // 2 :])
        was_displaced = bool(current) or earlier.count(value) <= len(earlier) / 2
        is_gradual = was_displaced and later.count(value) >= _NEARLY_ALL
        runs = (one for one, run in groupby(reversed(earlier)) if one != value and len(list(run)) >= _FEWEST)
        if (is_sudden or is_gradual) and (old := next(runs, None)):
            current = value
            yield Change(time, what, old, value)


def compare_changes(series: Series, changes: Sequence[Change]) -> list[ChangeComparison]:
    """Compare the sessions around each change that has some on both sides.

    Changes that came together are compared as one.
    """
    moments = _moments(changes)
    splits = [series.place_of(own[0].time) for own in moments]
    walls = [at for at, own in zip(splits, moments, strict=True) if own[0].what in _OF_THE_AGENT]
    found = []
    for own, split in zip(moments, splits, strict=True):
        if 0 < split < len(series.times):
            around = walls if own[0].what in _OF_THE_AGENT else splits
            first = max((at for at in around if at < split), default=0)
            start, end = series.sides(split, first, min((at for at in around if at > split), default=None))
            found.append(ChangeComparison(own, start, split, end, compare(series, start, split, end)))
    return found


def _moments(changes: Sequence[Change]) -> list[tuple[Change, ...]]:
    """Group the changes that came together.

    Each group is led by the change that dates it: one of the agent itself, before directives, before drift.
    """
    moments: list[list[Change]] = []
    for change in sorted(changes, key=lambda one: (one.what == "drift", one.what == "directives", one.time)):
        reach = _SAME_AS_DRIFT if change.what == "drift" else _SAME_TIME
        near = next((own for own in reversed(moments) if abs(own[0].time - change.time) < reach), None)
        is_repeat = near and any(one.what == change.what for one in near)
        if near is None or (is_repeat and change.what in _OF_THE_AGENT):
            moments.append([change])
        elif not is_repeat:
            near.append(change)
    return sorted(map(tuple, moments), key=lambda own: own[0].time)


def unexplained_shifts(
    series: Series, places: Container[int], claims: Sequence[tuple[int, str]]
) -> list[ChangeComparison]:
    """The days among `places` from which results were clearly worse, better or changed.

    `claims` are the splits and verdicts of other comparisons, whose findings are not repeated.
    """
    series = replace(series, measures={name: one for name, one in series.measures.items() if name != "cost"})
    candidates = []
    for split in map(int, np.flatnonzero(np.diff(series.times // DAY)) + 1):
        start, end = series.sides(split)
        if split in places and _differs_much(series, start, split, end):
            finding = compare(series, start, split, end, chance=_FALSE_FALLS)
            if finding.verdict in _CLAIMS:
                candidates.append(ChangeComparison((), start, split, end, finding))
    found: list[ChangeComparison] = []
    for one in sorted(candidates, key=lambda one: (one.finding.verdict == "changed", -one.strength)):
        said = (*claims, *((other.split, other.finding.verdict) for other in found))
        # A comparison that says better or worse names what only changed, too.
        same = _CLAIMS if one.finding.verdict == "changed" else (one.finding.verdict,)
        if not any(one.start <= split < one.end and verdict in same for split, verdict in said):
            found.append(one)
    return found


def with_their_causes(
    series: Series, known: Sequence[ChangeComparison], shifts: Sequence[ChangeComparison]
) -> list[ChangeComparison]:
    """Merge known changes and unexplained shifts into one list.

    A shift takes the place of a change of that day which showed nothing by itself.
    """
    found = list(known)
    for shift in shifts:
        quiet = (one for one in found if one.changes and one.finding.verdict in ("unclear", "too_early"))
        cause = next(
            (one for one in quiet if abs(one.changes[0].time - series.times[shift.split]) < DAY), None
        )
        found = [one for one in found if one is not cause]
        found.append(replace(shift, changes=cause.changes if cause else ()))
    return found


def _differs_much(series: Series, start: int, split: int, end: int) -> bool:
    """Whether any measure differs by two standard errors.

    This quick test spares most days the whole comparison.
    """
    for values in series.measures.values():
        before, after = (side[np.isfinite(side)] for side in (values[start:split], values[split:end]))
        if len(before) and len(after):
            variance = np.concatenate([before, after]).var() * (1 / len(before) + 1 / len(after))
            if (after.mean() - before.mean()) ** 2 > 4 * variance > 0:
                return True
    return False

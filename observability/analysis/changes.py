"""The moments at which an agent is compared: known changes, and falls that none of them explains."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from observability.analysis.comparisons import DAY, Finding, Series, compare

What = Literal["model", "prompt", "release", "directives", "drift"]

# These replace the agent itself, so no comparison reaches across one.
_OF_THE_AGENT = ("model", "prompt", "release")
# A value takes over at once if so many sessions in a row have none of the values from just before;
_IN_A_ROW, _FEWEST = 5, 3
# or at the end of a roll-out, when it goes from at most half of so many sessions to nearly all.
_WINDOW, _NEARLY_ALL = 30, 27
# A fall is looked for on every day, so each look is allowed far fewer false claims than a known change.
_FALSE_FALLS = 0.005
_CLAIMS = ("worse", "better", "changed")
_SAME_TIME = DAY
# When drift began is only an estimate.
_SAME_AS_DRIFT = 2 * DAY


class Change(NamedTuple):
    """A known change to an agent, such as a new model or new directives."""

    time: float
    what: What
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class ComparedAt:
    """A comparison of the sessions on either side of one moment."""

    changes: tuple[Change, ...]
    """Empty where the results moved with no known cause."""
    start: int
    split: int
    end: int
    finding: Finding

    @property
    def strength(self) -> float:
        return max((one.strength for one in self.finding.differences), default=0)


def switches(what: What, times: Sequence[float], values: Sequence[str]) -> Iterator[Change]:
    """The changes where one value replaced another.

    Values used side by side, or made anew each time, are no change.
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


def compare_changes(series: Series, changes: Sequence[Change]) -> list[ComparedAt]:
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
            found.append(ComparedAt(own, start, split, end, compare(series, start, split, end)))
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
) -> list[ComparedAt]:
    """The days among `places` from which results were clearly worse, better or changed.

    `claims` are the splits and verdicts of other comparisons. What one of them says is not said again.
    """
    series = replace(series, measures={name: one for name, one in series.measures.items() if name != "cost"})
    candidates = []
    for split in map(int, np.flatnonzero(np.diff(series.times // DAY)) + 1):
        start, end = series.sides(split)
        if split in places and _differs_much(series, start, split, end):
            finding = compare(series, start, split, end, chance=_FALSE_FALLS)
            if finding.verdict in _CLAIMS:
                candidates.append(ComparedAt((), start, split, end, finding))
    found: list[ComparedAt] = []
    for one in sorted(candidates, key=lambda one: (one.finding.verdict == "changed", -one.strength)):
        said = (*claims, *((other.split, other.finding.verdict) for other in found))
        # A comparison that says better or worse names what only changed, too.
        same = _CLAIMS if one.finding.verdict == "changed" else (one.finding.verdict,)
        if not any(one.start <= split < one.end and verdict in same for split, verdict in said):
            found.append(one)
    return found


def with_their_causes(
    series: Series, known: Sequence[ComparedAt], shifts: Sequence[ComparedAt]
) -> list[ComparedAt]:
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

"""Describing a change for a manager: the figures that moved, and an example of each changed habit."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np

from agents.language.terms import terms_of
from observability.analysis.drift.comparison import DriftComparison, DriftFinding, means_of
from observability.analysis.drift.result import Component
from observability.analysis.drift.samples import (
    FULL_SHARE,
    HABIT_COLUMNS,
    MEASURES,
    Floats,
    Samples,
    ToolList,
    use_of,
)
from observability.analysis.drift.signals import (
    NamedTraits,
    argument_trait,
    opening_trait,
    order_trait,
    place_of,
)

_LEAST_RISE = 0.25
# Traits share hash bits, so one must be seen by name this often before it is taken for the cause.
_LEAST_SIGHTINGS = 3


MAX_COMPONENTS = 5

# The order of importance to a manager. Within a rank, the larger change comes first.
_RANKS = {
    signal: rank
    for rank, signals in enumerate(
        (
            "new_or_dropped_tool",
            "errors escalations confidence",
            "tool repeats",
            "method steps decisions",
            "wording",
            "duration tokens reply_length",
        )
    )
    for signal in signals.split()
}
# A tool that goes unused for a few sessions is not dropped, unless it was an everyday one.
_EVERYDAY_SHARE = 0.2
# The share of its use that a dropped tool may keep: the window may include sessions before the change.
_LEFT_WHEN_DROPPED = 0.25

_WORDING = ("Replies unlike its usual ones", "words its replies in a new way")
_VAGUE = {
    "method": ("Tool calls in an unusual order or form", "orders or fills in its tool calls in a new way"),
    "wording": _WORDING,
    "phrasing": _WORDING,
}


@dataclass(frozen=True)
class Trait:
    """One observable part of a habit: an order of calls, an argument or a word."""

    key: str
    label: str
    phrase: str
    tools: tuple[str, ...] = ()


def plainest_example(
    habit: str, excerpts: Sequence[NamedTraits], now: Samples, usual: Samples, told: Collection[str]
) -> tuple[Trait, float, float] | None:
    """The trait that rose most, with its share now and its usual one. `told` are tools already reported."""
    seen = Counter(trait for excerpt in excerpts for trait in dict.fromkeys(_traits(habit, excerpt)))
    now_shares, usual_shares = _shares(habit, now), _shares(habit, usual)
    risen = []
    for trait, sightings in seen.items():
        place = place_of(trait.key, habit)
        share, before = float(now_shares[place]), float(usual_shares[place])
        is_plain = min(share, sightings / len(excerpts)) - before >= _LEAST_RISE and share >= 2 * before
        if is_plain and sightings >= _LEAST_SIGHTINGS and not any(tool in told for tool in trait.tools):
            risen.append((trait, share, before))
    return max(risen, key=lambda found: found[1] - found[2], default=None)


def _shares(habit: str, samples: Samples) -> list[float]:
    traits = samples["traits"][:, HABIT_COLUMNS[habit]]
    return list(np.average(traits, axis=0, weights=samples["sessions"]) / FULL_SHARE)


def _traits(habit: str, excerpt: NamedTraits) -> Iterator[Trait]:
    if habit == "method":
        yield from _of_method(excerpt["calls"])
    elif habit == "wording":
        for word in excerpt["words"].split():
            if terms_of(word):
                yield Trait(word, f"Says “{word}”", f"says “{word}”")
    elif opening := excerpt["opening"]:
        shown = f"“{opening.capitalize()}”"
        yield Trait(opening_trait(opening), f"Opens with {shown}", f"opens its last reply with {shown}")


def _of_method(calls: list[list[str]]) -> Iterator[Trait]:
    for first, second in pairwise(["", *(call[0] for call in calls)]):
        if not first:
            order = f"first calls {second}"
        else:
            order = (
                f"calls {first} twice running" if first == second else f"calls {second} right after {first}"
            )
        yield Trait(order_trait(first, second), order[0].upper() + order[1:], order, (first, second))
    for tool, *arguments in calls:
        for argument in arguments:
            passing = f"“{argument}” to {tool}"
            yield Trait(argument_trait(tool, argument), f"Passes {passing}", f"passes {passing}", (tool,))


def components_of(
    comparison: DriftComparison,
    finding: DriftFinding,
    tools: ToolList,
    excerpts: Sequence[NamedTraits],
    since: float,
) -> tuple[Component, ...]:
    """Describe a finding, what matters most first.

    A habit with no example shows only if nothing else does.
    """
    now, usual = comparison.samples[-finding.window :], comparison.samples[: -finding.window]
    start = datetime.fromtimestamp(since, UTC)
    now_means, usual_means = means_of(now), means_of(usual)
    changes = [
        (*_figure(column, now_means[column], usual_means[column], tools, usual, start), change)
        for column, change in finding.figures.items()
    ]
    told = {tools.names[column - len(MEASURES)] for column in finding.figures if column >= len(MEASURES)}
    latest = excerpts[-int(now["sessions"].sum()) :]
    for habit, change in finding.habits.items():
        if example := plainest_example(habit, latest, now, usual, told):
            changes.append((_signal_of(habit), _example(habit, *example, start), change))
    found: dict[str, Component] = {}
    for _, component, _ in sorted(changes, key=lambda change: (_RANKS[change[0]], -change[2])):
        found.setdefault(component.signal, component)
    if finding.habits and not found:
        habit = max(finding.habits, key=finding.habits.__getitem__)
        window = int(comparison.alike[-finding.window :].sum())
        return (_vague(habit, comparison.traits_of(habit), window, start),)
    return tuple(found.values())[:MAX_COMPONENTS]


def _figure(
    column: int, now: float, usual: float, tools: ToolList, before: Samples, since: datetime
) -> tuple[str, Component]:
    """The component for one changed figure, with the name that it is ranked by."""
    tool = column - len(MEASURES)
    measure = use_of(tools.names[tool]) if tool >= 0 else MEASURES[column]
    kind = "tool" if tool >= 0 else measure.name
    text = f"{measure.say(now)}, {_moved(now, usual)} {measure.show(usual)}"
    if tool >= 0 and usual == 0:
        kind = "new_or_dropped_tool"
        if tools.first_used[tool] > before["number"][-1]:
            text = f"{measure.say(now)}, which it never did before"
    elif tool >= 0 and usual >= _EVERYDAY_SHARE and now <= usual * _LEFT_WHEN_DROPPED:
        kind = "new_or_dropped_tool"
        if now == 0:
            text = f"does without {tools.names[tool]}, which it used in {measure.show(usual)} of sessions"
    return kind, Component(measure.name, measure.label, measure.show(usual), measure.show(now), since, text)


def _moved(now: float, usual: float) -> str:
    return "up from" if now > usual else "down from"


def _signal_of(habit: str) -> str:
    return "method" if habit == "method" else "wording"


def _example(habit: str, trait: Trait, now: float, usual: float, since: datetime) -> Component:
    text = f"{trait.phrase} in {now:.0%} of sessions, {_moved(now, usual)} {usual:.0%}"
    return Component(_signal_of(habit), trait.label, f"{usual:.0%}", f"{now:.0%}", since, text)


def _vague(habit: str, traits: Floats, window: int, since: datetime) -> Component:
    """The component for a habit with no example.

    It counts the samples on each side that lie nearer the recent ones than the usual ones.
    """
    now, usual = traits[-window:], traits[:-window]
    now_share, usual_share = _share_at_home(now, usual), 1 - _share_at_home(usual, now)
    label, phrase = _VAGUE[habit]
    text = f"{phrase} in {now_share:.0%} of sessions, {_moved(now_share, usual_share)} {usual_share:.0%}"
    return Component(_signal_of(habit), label, f"{usual_share:.0%}", f"{now_share:.0%}", since, text)


def _share_at_home(own: Floats, other: Floats) -> float:
    """The share of samples nearer the rest of their own side than the other side."""
    rest = (own.sum(0) - own) / (len(own) - 1)
    away = other.mean(0)
    # A mean of few samples is far from everything, by its own noise; take that off.
    home_distance = ((own - rest) ** 2).sum(1) - own.var(0, ddof=1).sum() / (len(own) - 1)
    away_distance = ((own - away) ** 2).sum(1) - other.var(0, ddof=1).sum() / len(other)
    return float((home_distance < away_distance).mean())

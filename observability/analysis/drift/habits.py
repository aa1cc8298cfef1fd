"""A change of habit, told by its plainest example: an order of calls, an argument or a word."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from agents.language.terms import terms_of
from observability.analysis.drift.samples import FULL_SHARE, HABIT_COLUMNS, Samples
from observability.analysis.drift.signals import Excerpt, argument_trait, opening_trait, order_trait, place_of

_LEAST_RISE = 0.25
# Traits share bits, so one must be seen by name this often before it is taken for the cause.
_LEAST_SIGHTINGS = 3


@dataclass(frozen=True)
class Trait:
    """One observable part of a habit: an order of calls, an argument or a word."""

    key: str
    label: str
    phrase: str
    tools: tuple[str, ...] = ()


def plainest_example(
    habit: str, excerpts: Sequence[Excerpt], now: Samples, usual: Samples, told: Collection[str]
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


def _traits(habit: str, excerpt: Excerpt) -> Iterator[Trait]:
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

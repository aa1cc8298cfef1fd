"""How far a judge agrees with whoever labelled the same cases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Agreement:
    """A figure that these cases cannot give is None, never 0."""

    count: int
    agreed: int
    precision: float | None
    """Of what the judge flagged, the share that deserved it."""
    recall: float | None
    """Of what deserved a flag, the share that the judge flagged."""
    kappa: float | None
    """Cohen's: 1 is full agreement, and 0 no better than chance."""


def agreement(pairs: Iterable[tuple[bool, bool]]) -> Agreement:
    """Each pair is (the judge flagged it, it deserved a flag). Leave out what was not scored."""
    seen = Counter(pairs)
    count, caught = seen.total(), seen[True, True]
    flagged, deserved = caught + seen[True, False], caught + seen[False, True]
    agreed = caught + seen[False, False]
    by_chance = flagged * deserved + (count - flagged) * (count - deserved)
    kappa = _share(agreed * count - by_chance, count * count - by_chance)
    return Agreement(count, agreed, _share(caught, flagged), _share(caught, deserved), kappa)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None

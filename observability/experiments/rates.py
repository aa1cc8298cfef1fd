"""Rates and their differences, each with its 95% interval."""

from dataclasses import dataclass
from math import comb, hypot, sqrt
from statistics import NormalDist

_ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - _ALPHA / 2)
# A difference that is surely within this is not worth a manager's attention.
NEGLIGIBLE = 0.1


@dataclass(frozen=True)
class Rate:
    """The share of judged runs that were flagged, with Wilson's 95% interval."""

    flagged: int
    judged: int
    """Never 0: with no verdicts there is no rate."""

    @property
    def share(self) -> float:
        return self.flagged / self.judged

    @property
    def low(self) -> float:
        return self._wilson(-1) if self.flagged else 0

    @property
    def high(self) -> float:
        return self._wilson(1) if self.flagged < self.judged else 1

    def _wilson(self, side: int) -> float:
        spread = _Z * sqrt(self.flagged * (1 - self.share) + _Z**2 / 4)
        return (self.flagged + _Z**2 / 2 + side * spread) / (self.judged + _Z**2)


@dataclass(frozen=True)
class Difference:
    """`after` less `before`, with Newcombe's interval."""

    before: Rate
    after: Rate

    @property
    def change(self) -> float:
        return self.after.share - self.before.share

    @property
    def low(self) -> float:
        return self.change - hypot(self.after.share - self.after.low, self.before.high - self.before.share)

    @property
    def high(self) -> float:
        return self.change + hypot(self.after.high - self.after.share, self.before.share - self.before.low)

    @property
    def leaves_out_zero(self) -> bool:
        return not self.low <= 0 <= self.high

    @property
    def is_clear(self) -> bool:
        """Whether the difference is significant by both its interval and Fisher's test.

        The interval alone is too bold for a handful of runs: it takes 2 of 2 against 0 of 2 for proof.
        """
        return self.leaves_out_zero and self._fishers_p() < _ALPHA

    @property
    def is_negligible(self) -> bool:
        return max(-self.low, self.high) <= NEGLIGIBLE

    def _fishers_p(self) -> float:
        """The two-sided p-value of Fisher's exact test."""
        one, other, flagged = self.before.judged, self.after.judged, self.before.flagged + self.after.flagged
        ways = [comb(one, own) * comb(other, flagged - own) for own in range(flagged + 1)]
        return sum(count for count in ways if count <= ways[self.before.flagged]) / sum(ways)

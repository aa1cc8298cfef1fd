"""How much each signal counts. `benchmarks/fit_alignment.py` writes weights.json."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BASE = "base"
A_DUTY = "a duty"
OTHERWISE = "odds otherwise"
RESTS_ON_ONE_WORD = "rests on one word"
BELONGS_ELSEWHERE = "belongs elsewhere"
SAME_DEED = "same deed"
SAME_FIELD = "same field"
SAME_SUBJECT = "same subject"
ONE_TASK = 0.3
"""The breadth up to which a directive is a single task."""
A_WHOLE_FIELD = 0.9
IN_ITS_FIELD = 0.6
MOST_WORDS = 0.7
NEAR_MISS = -0.5


@dataclass(frozen=True)
class Weights:
    """A single task needs close wording, a standing directive only the same field. Most are in between."""

    breadth: Mapping[str, float]
    task: Mapping[str, float]
    standing: Mapping[str, float]
    duty: Mapping[str, float] = field(default_factory=dict)

    def breadth_of(self, signs: Mapping[str, float]) -> float:
        """From 0 for one task to 1 for a whole field of work."""
        return (1 + math.tanh(_sum(self.breadth, signs) / 2)) / 2

    def odds(self, signals: Mapping[str, float], breadth: float) -> float:
        """The log odds that the work serves the directive."""
        odds = self.by_breadth(signals, breadth)
        if self.duty and signals.get(A_DUTY) and breadth < A_WHOLE_FIELD:
            return _sum(self.duty, {**signals, OTHERWISE: tempered(odds)})
        return odds

    def by_breadth(self, signals: Mapping[str, float], breadth: float) -> float:
        odds = (1 - breadth) * _sum(self.task, signals) + breadth * _sum(self.standing, signals)
        if signals[SAME_DEED] or (breadth > 0.5 and signals["coverage"] > MOST_WORDS):
            return max(odds, -NEAR_MISS)
        if signals.get(SAME_SUBJECT) and breadth > ONE_TASK:
            return max(odds, -NEAR_MISS)
        # One word will do for "Run the helpdesk" within its field, but a guest list is no price list.
        thin = signals[RESTS_ON_ONE_WORD] and breadth * signals[SAME_FIELD] < IN_ITS_FIELD
        # Near misses keep their order, so that the nearest can still be named.
        return min(odds, NEAR_MISS + min(odds, 9) / 100) if thin or signals[BELONGS_ELSEWHERE] else odds


def tempered(odds: float) -> float:
    return min(max(odds, -4), 4)


def _sum(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    return sum(weight * (1 if name == BASE else signals[name]) for name, weight in weights.items())


@cache
def fitted(matcher: str) -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[matcher])

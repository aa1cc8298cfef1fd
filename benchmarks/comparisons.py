"""How often a comparison claims a difference, on simulated agents that did and did not change.

python -m benchmarks.comparisons [STREAMS]
"""

import sys
from dataclasses import dataclass, replace

import numpy as np

from observability.analysis.comparisons import (
    DAY,
    FEWEST_SESSIONS,
    Series,
    compare,
    unexplained_shifts,
)
from observability.analysis.topics import TOPIC_BYTES

LOOKS = 20


@dataclass(frozen=True)
class Agent:
    """It does four kinds of work, for two weeks before a change and two after."""

    sessions: int
    """On each side."""
    done: tuple[float, ...] = (0.9, 0.8, 0.65, 0.5)
    mix_after: tuple[float, ...] = (0.4, 0.3, 0.2, 0.1)
    fall: float = 0
    """In its share done, after the change."""
    daily_swing: float = 0
    """The spread of that share from day to day."""


def simulate(agent: Agent, seed: int) -> Series:
    random, count = np.random.default_rng(seed), agent.sessions
    times = np.concatenate([np.sort(random.uniform(at, at + 14, count)) for at in (0, 14)]) * DAY
    kinds = np.concatenate(
        [random.choice(4, count, p=mix) for mix in ((0.4, 0.3, 0.2, 0.1), agent.mix_after)]
    )
    swings = random.normal(0, agent.daily_swing, 28)[(times // DAY).astype(int)]
    done = random.random(2 * count) < np.array(agent.done)[kinds] + swings - agent.fall * (times >= 14 * DAY)
    how = random.random(2 * count)
    measures = {
        "done": done,
        "handed_over": ~done & (how < 0.6),
        "failed": ~done & (how > 0.8),
        "pushback": random.random(2 * count) < np.where(done, 0.05, 0.3),
        "broken:1": random.random(2 * count) < 0.01,
        "cost": random.lognormal(kinds / 2 - 3, 1.2),
        "score:csat": np.where(how % 0.1 < 0.04, random.normal(3.3 + done, 1).round().clip(1, 5), np.nan),
    }
    # Requests of one kind have a cosine of a half, much as real ones do.
    topics = random.normal(size=(4, TOPIC_BYTES))[kinds] + random.normal(size=(2 * count, TOPIC_BYTES))
    lower = {"handed_over", "failed", "pushback", "broken:1", "cost"}
    return Series(
        times, {name: one.astype(float) for name, one in measures.items()}, topics, kinds * 0, lower
    )


def verdicts(series: Series) -> list[str]:
    """At each look, as the sessions after the change come in."""
    split = len(series.times) // 2
    looks = np.unique(np.geomspace(FEWEST_SESSIONS, split, LOOKS).round().astype(int))
    return [compare(series, 0, split, split + int(count)).verdict for count in looks]


def shows_a_fall(series: Series) -> bool:
    """With no change known, on any evening of the last two weeks."""
    for end in (series.place_of(day * DAY) for day in range(15, 29)):
        measures = {name: values[:end] for name, values in series.measures.items()}
        so_far = replace(series, times=series.times[:end], measures=measures)
        if any(one.finding.verdict == "worse" for one in unexplained_shifts(so_far, range(end), [])):
            return True
    return False


AGENTS = {
    **{f"Steady, {count}": Agent(count) for count in (50, 1000)},
    "Seldom fails, 200": Agent(200, done=(0.98,) * 4),
    "Good and bad days, 2000": Agent(2000, daily_swing=0.04),
    **{f"Harder mix, {count}": Agent(count, mix_after=(0.1, 0.2, 0.3, 0.4)) for count in (200, 1000)},
    **{f"24 points worse, {count}": Agent(count, fall=0.24) for count in (50, 200)},
    "10 points worse, 1000": Agent(1000, fall=0.1),
}


def main() -> None:
    streams = int(sys.argv[1]) if sys.argv[1:] else 400
    sys.stdout.write("Agent, sessions a side | Claims at the end | At any look | Fall with no known cause\n")
    for name, agent in AGENTS.items():
        every = [simulate(agent, seed) for seed in range(streams)]
        claims = np.array([[one in ("better", "worse") for one in verdicts(series)] for series in every])
        falls = np.mean([shows_a_fall(series) for series in every])
        sys.stdout.write(
            f"{name} | {claims[:, -1].mean():.1%} | {claims.any(axis=1).mean():.1%} | {falls:.1%}\n"
        )


if __name__ == "__main__":
    main()

"""False alarms and delay for a busy agent with daily and weekend cycles: python -m benchmarks.drift_busy"""

import argparse
from datetime import datetime, timedelta
from random import Random
from statistics import median

from rich.console import Console

from benchmarks.drift_agents import MONDAY, Ways, busy_weeks, draw, episodes_in
from observability.analysis.drift import DriftTracker

CHANGES = {
    "new tools in 50% of sessions": Ways(new_tool_rate=0.5),
    "new tools in 15% of sessions": Ways(new_tool_rate=0.15),
    "confidence 80% to 72%": Ways(confidence=0.72),
    "failed calls 5% to 25%": Ways(error_rate=0.25),
}


def false_alarms(seed: int, weeks: int, sessions_a_week: int) -> int:
    random, tracker = Random(seed), DriftTracker()
    sessions = busy_weeks(weeks, sessions_a_week, random)
    return episodes_in([tracker.observe(draw(Ways(), random, mix), time) for time, mix in sessions])


def hours_to_alarm(seed: int, sessions_a_week: int) -> dict[str, float]:
    """Each change starts from the same steady past, at a random time in the third week."""
    random, steady = Random(seed), DriftTracker()
    change = MONDAY + timedelta(weeks=2 + random.random())
    later = []
    for time, mix in busy_weeks(4, sessions_a_week, random):
        if time < change:
            steady.observe(draw(Ways(), random, mix), time)
        else:
            later.append((time, mix))
    return {
        name: _hours(DriftTracker.load(steady.dump()), ways, later, random) for name, ways in CHANGES.items()
    }


def _hours(
    tracker: DriftTracker, ways: Ways, later: list[tuple[datetime, list[float]]], random: Random
) -> float:
    alarms = (time for time, mix in later if tracker.observe(draw(ways, random, mix), time).alarm)
    return (next(alarms, later[-1][0]) - later[0][0]) / timedelta(hours=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions-a-week", type=int, default=20_000)
    parser.add_argument("--agents", type=int, default=6)
    parser.add_argument("--weeks", type=int, default=9)
    options, say = parser.parse_args(), Console().print
    seeds = range(options.agents)
    alarms = [false_alarms(seed, options.weeks, options.sessions_a_week) for seed in seeds]
    say(f"False alarms by agent: {alarms}, in {options.agents * options.weeks * 7 / 30:.1f} months in all")
    delays = [hours_to_alarm(seed, options.sessions_a_week) for seed in seeds]
    for name in CHANGES:
        hours = [delay[name] for delay in delays]
        say(f"{name}: alarm after {median(hours):.0f} hours, at worst {max(hours):.0f}")


if __name__ == "__main__":
    main()

"""CPU time and checkpoint size as history grows: python -m benchmarks.drift_cost"""

from collections.abc import Callable, Sequence
from datetime import timedelta
from random import Random
from time import process_time
from typing import TypeVar

from rich.console import Console

from benchmarks.drift_agents import JOBS, MONDAY, Ways, draw, invent_session
from observability.analysis.drift import DriftTracker, signals_of

Item = TypeVar("Item")

say = Console(width=160).print


def milliseconds_each(work: Callable[[Item], object], items: Sequence[Item]) -> float:
    start = process_time()
    for item in items:
        work(item)
    return (process_time() - start) * 1000 / len(items)


def report(name: str, gap: timedelta, stages: Sequence[tuple[int, Ways]]) -> None:
    random, tracker, seen = Random(0), DriftTracker(), 0
    for end, ways in stages:
        sessions = [(draw(ways, random), MONDAY + gap * number) for number in range(seen, end)]
        each = milliseconds_each(lambda session: tracker.observe(*session), sessions)
        checkpoint = milliseconds_each(lambda _: DriftTracker.load(tracker.dump()), range(20))
        say(
            f"{name}, {'steady' if ways == Ways() else 'changed'}, {seen:,} to {end:,}: {each:.2f} ms each;"
            f" checkpoint {len(tracker.dump()) / 1000:.0f} kB, {checkpoint:.1f} ms to dump and load"
        )
        seen = end


def main() -> None:
    random = Random(0)
    transcripts = [invent_session(Ways(), job, random) for job in list(JOBS) * 500]
    say(f"signals_of: {milliseconds_each(signals_of, transcripts):.2f} ms")
    steady, changed = Ways(), Ways(new_tool_rate=0.5)
    report(
        "24 a day", timedelta(hours=1), [(140, steady), (1000, steady), (10_000, steady), (10_500, changed)]
    )
    report(
        "20,000 a week", timedelta(weeks=1) / 20_000, [(1000, steady), (20_000, steady), (100_000, steady)]
    )


if __name__ == "__main__":
    main()

"""Sudden changes and slow creep for an agent with a few sessions a day: python -m benchmarks.drift_quiet"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from random import Random
from statistics import median

from rich.console import Console

from benchmarks.drift_agents import MONDAY, Ways, draw, episodes_in
from observability.analysis.drift import LEARNING_SESSIONS, Drift, DriftTracker

AGENTS = 20
SESSIONS_A_DAY = 5
STEADY, CHANGED, BACK = 150, 100, 60

BRIEF = Ways(summary_only=True)
CHANGES = {
    "new tools, less sure, more steps and errors": Ways(
        new_tool_rate=0.5, confidence=0.65, extra_steps=3, error_rate=0.3
    ),
    "new tools in 50% of sessions": Ways(new_tool_rate=0.5),
    "summaries only: confidence 80% to 70%": replace(BRIEF, confidence=0.7),
    "summaries only: confidence 80% to 50%": replace(BRIEF, confidence=0.5),
    "summaries only: decisions 3 to 5": replace(BRIEF, decisions=5),
    "summaries only: escalations 10% to 60%": replace(BRIEF, escalation_rate=0.6),
}

say = Console(width=160).print


def follow(history: Sequence[Ways], seed: int) -> list[Drift]:
    random, tracker = Random(seed), DriftTracker()
    return [
        tracker.observe(draw(ways, random), MONDAY + timedelta(days=number / SESSIONS_A_DAY))
        for number, ways in enumerate(history)
    ]


def sessions_until(drifts: Sequence[Drift], *, alarm: bool) -> int:
    return next((number for number, drift in enumerate(drifts, 1) if drift.alarm == alarm), len(drifts) + 1)


def report_steady(name: str, ways: Ways) -> None:
    runs = [follow([ways] * 1000, seed)[LEARNING_SESSIONS:] for seed in range(AGENTS)]
    sessions = sum(map(len, runs))
    watching = sum(drift.level == "watch" for run in runs for drift in run)
    alarms = sum(map(episodes_in, runs))
    say(f"{name}: {alarms} false alarms in {sessions:,} sessions, {watching / sessions:.1%} at watch")


def report_change(name: str, ways: Ways) -> None:
    usual = Ways(summary_only=ways.summary_only)
    runs = [
        follow([usual] * STEADY + [ways] * CHANGED + [usual] * BACK, seed)[STEADY:] for seed in range(AGENTS)
    ]
    delays = [sessions_until(run, alarm=True) for run in runs]
    endings = [sessions_until(run[CHANGED:], alarm=False) for run in runs]
    say(
        f"{name}: alarm after {median(delays):.0f} sessions, at worst {max(delays)};"
        f" score {median(run[CHANGED - 1].score for run in runs):.2f};"
        f" {sum(episodes_in(run) > 1 for run in runs)} of {AGENTS} split in two;"
        f" over {median(endings):.0f} sessions after the return"
    )


def report_creep(weeks: int) -> None:
    """Confidence slides from 80% to 65%, which is about twice its spread between sessions."""
    length = weeks * 7 * SESSIONS_A_DAY
    slide = [replace(BRIEF, confidence=round(0.8 - 0.15 * number / length, 3)) for number in range(length)]
    runs = [follow([BRIEF] * 50 + slide, seed)[50:] for seed in range(AGENTS)]
    delays = [sessions_until(run, alarm=True) for run in runs]
    say(
        f"creep over {weeks} weeks: {sum(delay <= length for delay in delays)} of {AGENTS} caught,"
        f" {median(delays) / length:.0%} of the way, at worst {max(delays) / length:.0%};"
        f" {sum(episodes_in(run) > 1 for run in runs)} split in two"
    )


def main() -> None:
    report_steady("steady", Ways())
    report_steady("steady, summaries only", BRIEF)
    for name, ways in CHANGES.items():
        report_change(name, ways)
    for weeks in (6, 26):
        report_creep(weeks)


if __name__ == "__main__":
    main()

"""Comparisons, on the benchmark's simulated agents."""

from collections import Counter

import pytest

from benchmarks.comparisons import Agent, simulate, verdicts
from observability.analysis.comparisons import compare, switches


def at_the_end(agent, streams):
    count = agent.sessions
    return [compare(simulate(agent, seed), 0, count, 2 * count) for seed in range(streams)]


def test_at_most_one_steady_agent_in_twenty_is_ever_said_to_have_changed():
    looks = [verdicts(simulate(Agent(100), seed)) for seed in range(40)]
    assert sum(not {"better", "worse"}.isdisjoint(one) for one in looks) <= 2


def test_a_real_fall_is_found():
    assert Counter(one.verdict for one in at_the_end(Agent(200, fall=0.24), 20))["worse"] >= 19


def test_harder_work_is_not_blamed_on_the_agent():
    found = at_the_end(Agent(1000, mix_after=(0.1, 0.2, 0.3, 0.4)), 20)
    assert sum(one.verdict == "worse" for one in found) <= 1
    assert all(any(each.by_mix for each in one.differences) for one in found)


@pytest.mark.parametrize(
    ("values", "found"),
    [
        ("a" * 30 + "b" * 30, [(30, "a", "b")]),
        ("a" * 30 + "b" * 30 + "a" * 9, [(30, "a", "b"), (60, "b", "a")]),
        ("a" * 30 + "b" * 8 + "a" * 30, [(30, "a", "b"), (38, "b", "a")]),
        ("aaab" * 50 + "b" * 30, [(199, "a", "b")]),
        ("a" * 30 + "b" + "a" * 30, []),
        ("ab" * 30, []),
        ("abcdefghijklmnop", []),
    ],
)
def test_a_switch_is_a_value_that_takes_over(values, found):
    assert [(one.time, one.old, one.new) for one in switches("model", range(len(values)), values)] == found

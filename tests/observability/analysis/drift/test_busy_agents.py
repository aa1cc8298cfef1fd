from datetime import timedelta
from random import Random

import pytest

from benchmarks.drift_agents import MONDAY, Ways, busy_weeks, draw, episodes_in
from observability.analysis.drift import DriftTracker

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.slow
def test_nights_and_weekends_do_not_alarm_but_a_real_change_does_within_a_day():
    random, tracker = Random(0), DriftTracker()
    change = MONDAY + timedelta(days=15)
    before, after = [], []
    for time, mix in busy_weeks(16 / 7, 10_000, random):
        ways, drifts = (Ways(), before) if time < change else (Ways(new_tool_rate=0.2), after)
        drifts.append(tracker.observe(draw(ways, random, mix), time))
    assert episodes_in(before) == 0
    assert episodes_in(after) == 1
    assert after[-1].components[0].text.endswith("never did before")

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.models import Agent, Session
from observability.reviews.fleet import scorecards
from observability.reviews.queries import DayOf, causes_between
from tests.support.cast import ASSIGNED, DESK, MARCH, STRAY, assign, conversation, scored, session, store

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu"])
@pytest.mark.parametrize("days_before", [0, 1000])
def test_a_day_is_the_viewers_own_even_as_the_clocks_change(zone, days_before):
    start = datetime(2026, 3, 7, tzinfo=UTC)
    moments = [start + timedelta(minutes=45 * n) for n in range(100)]
    store(*(session(n, started_at=moment.isoformat()) for n, moment in enumerate(moments)))
    with timezone.override(zone):
        day = DayOf("started_at", start - timedelta(days=days_before), moments[-1])
        found = Session.objects.in_order().annotate(day=day).values_list("day", flat=True)
        assert list(found) == [timezone.localdate(moment) for moment in moments]


@pytest.mark.parametrize(("days", "trend"), [(7, [1, 0, 1]), (90, [2 / 3])])
def test_a_long_periods_trend_takes_several_days_at_a_time(days, trend):
    assign()
    scored(*(session(24 * n, work) for n, work in enumerate([ASSIGNED, STRAY, ASSIGNED])))
    (scorecard,) = scorecards(Agent.objects.all(), MARCH, MARCH + timedelta(days=days))
    assert (scorecard.trend, scorecard.on_mission, scorecard.mission.unmatched_sessions) == (trend, 2 / 3, 1)


def causes(model, prompt):
    system = [{"role": "system", "content": prompt(day)} for day in range(10)]
    scored(*(conversation(24 * day, system[day], model=model(day)) for day in range(10)))
    return [
        (one.day.day, one.text)
        for one in causes_between(agent_named(DESK), MARCH, MARCH + timedelta(days=10))
    ]


def test_a_new_model_and_a_new_prompt_are_marked_on_their_first_days():
    found = causes(
        lambda day: "large" if day < 4 else "small", lambda day: "Be kind" if day < 6 else "Be brief"
    )
    assert found == [(6, "Its model changed from large to small"), (8, "Its system prompt changed")]


def test_models_used_side_by_side_and_a_date_in_the_prompt_are_no_change():
    assert causes(lambda day: ["large", "small"][day % 2], lambda day: f"Today is {day} March") == []

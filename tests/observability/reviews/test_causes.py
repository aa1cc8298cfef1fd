from datetime import timedelta

import pytest

from agents.actions import agent_named
from observability.reviews.queries import causes_between
from tests.support.cast import DESK, MARCH, conversation, scored

pytestmark = pytest.mark.django_db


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

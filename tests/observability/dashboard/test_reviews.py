import pytest

from tests.support.cast import ASSIGNED, DESK, assign, score_all, scored, session

pytestmark = pytest.mark.django_db


def standing_on(client):
    return client.get(f"/agents/{DESK}/review/").text.partition('id="standing"')[2].partition("</section>")[0]


def test_a_one_to_one_gives_no_standing_while_its_first_directive_is_being_scored(manager):
    scored(session(0, ASSIGNED))
    assign()
    waiting = standing_on(manager)
    assert "Being scored" in waiting
    assert "not assessed" not in waiting.lower()
    assert "of 1<" not in waiting

    score_all()
    assert "On track" in standing_on(manager)
    assert "1 of 1<" in standing_on(manager)

import re

import pytest

from observability.scoring.models import Flag
from tests.support.cast import ASSIGNED, DESK, STRAY, assign, score_all, scored, session, stream
from tests.support.pages import words_on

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


def test_the_work_page_does_not_let_a_good_past_hide_a_bad_week(manager):
    assign()
    scored(*(session(n) for n in range(9)), session(500, STRAY), session(501))
    words = words_on(manager.get(f"/agents/{DESK}/work/"))
    assert "Lately, much of its work is not assigned." in words
    assert re.search(r"In all: 91% assigned .* its last 7 days ?: 50% on mission", words)
    assert "Most of its work is assigned." in words_on(manager.get(f"/agents/{DESK}/work/?days=30"))


def test_a_change_of_behaviour_is_told_apart_from_its_results_and_one_flag_has_no_worst(manager):
    scored(*stream(70, changes_at=45))
    assert Flag.objects.filter(kind="drift").count() == 1
    words = words_on(manager.get(f"/agents/{DESK}/review/"))
    assert "its behaviour changed. Its results, such as endings and cost, show no clear difference." in words
    assert "at worst" not in words

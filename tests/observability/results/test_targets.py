from datetime import date, timedelta

import pytest
from django.urls import reverse

from agents.actions import agent_named
from directives.models import Directive
from directives.terms import Terms
from observability.reviews.briefing import briefing_for
from tests.support.cast import DESK, MARCH, assign, report, score_all, scored
from tests.support.desk import BAD, GOOD, week
from tests.support.pages import form_with, words_on

pytestmark = pytest.mark.django_db

FEW_HANDOVERS = "Keep transfers under 15%"


@pytest.fixture(autouse=True)
def _after_the_first_week(time_machine):
    time_machine.move_to(MARCH + timedelta(days=6, hours=12))


@pytest.mark.parametrize(
    ("sentence", "target"),
    [
        (FEW_HANDOVERS, {"measure": "handed_over", "at_most": 0.15}),
        ("Hand over under 15% of sessions", {"measure": "handed_over", "at_most": 0.15}),
        ("Resolve at least 80 percent of tickets by 31 May", {"measure": "done", "at_least": 0.8}),
        ("Keep the cost per session below 20 cents", {"measure": "cost", "at_most": 0.2}),
        ("Keep CSAT above 4.2", {"measure": "score:csat", "at_least": 4.2}),
        ("Keep refunds under $200", None),
        ("Keep failed payments under 2%", None),
        ("Give discounts of at most 10%", None),
    ],
)
def test_a_sentence_is_a_target_only_if_it_states_a_measure_of_ours(sentence, target):
    assert Terms(command=sentence).model_dump()["target"] == target


@pytest.mark.parametrize(
    ("endings", "count", "current", "met"),
    [(GOOD, 20, 0.1, True), (BAD, 20, 0.6, False), (BAD, 5, 0.6, None)],
)
def test_a_target_reads_back_with_its_value_now(api, endings, count, current, met):
    scored(*week(BAD, -1, count=10), *week(endings, count=count))
    made = api.post("/directives", {"agent": DESK, "command": FEW_HANDOVERS}).json()
    assert made["kind"] == "target"
    assert made["target"] == {"measure": "handed_over", "at_most": 0.15, "current": current, "met": met}


def test_a_target_on_a_score_is_of_its_mean(api):
    scored(
        *week(GOOD, count=10, scores={"csat": 3}), *week(GOOD, count=10, agent="other", scores={"csat": 5})
    )
    made = api.post("/directives", {"agent": DESK, "command": "Keep CSAT above 4"}).json()
    assert (made["target"]["current"], made["target"]["met"]) == (3, False)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ({"measure": "handed_over", "at_most": 15}, "15% is 0.15"),
        ({"measure": "speed", "at_most": 1}, "score:NAME"),
        ({"measure": "done"}, "either"),
    ],
)
def test_a_target_that_makes_no_sense_is_refused_with_the_cause(api, target, cause):
    refusal = api.post("/directives", {"agent": DESK, "command": "Do well", "target": target})
    assert (refusal.status_code, Directive.objects.count()) == (400, 0)
    assert cause in refusal.text


def test_a_missed_target_is_no_work_and_shows_in_the_fleet_the_1_to_1_and_the_briefing(manager):
    assign()
    assign(FEW_HANDOVERS)
    _, handed_over, *_ = scored(*week(BAD, count=20))
    matched = report(handed_over)["alignment"]["matched_directives"]
    assert FEW_HANDOVERS not in [one["command"] for one in matched]
    assert "Behind target" in words_on(manager.get("/"))
    review = words_on(manager.get(f"/agents/{DESK}/review/"))
    assert "60% over 20 sessions. Aim: at most 15%." in review
    assert f"You are behind on “{FEW_HANDOVERS}”, at 60%." in review
    told = briefing_for(agent_named(DESK)).text
    assert FEW_HANDOVERS in told
    assert "60%" in told


def test_a_sentence_opens_the_form_filled_in_and_its_words_follow_a_new_threshold(manager):
    scored(*week(GOOD, count=1))
    typed = {
        "agents": DESK,
        "commands": f"{FEW_HANDOVERS} by 31 May",
        "priority": "normal",
        "covers_past": "yes",
    }
    page = manager.post("/directives/new/", typed, follow=True)
    form = form_with("measure", page)
    assert [form[name] for name in ("measure", "side", "threshold")] == ["handed_over", "at_most", "15"]

    manager.post(page.wsgi_request.path, form | {"threshold": "7.5"})
    score_all()
    target = Directive.objects.get()
    assert (target.command, target.due_on) == ("Handovers: at most 7.5%", date(2026, 5, 31))
    assert target.target == {"measure": "handed_over", "at_most": 0.075}


def test_new_words_on_the_form_are_read_again_unless_they_contradict_new_choices(manager):
    page = f"/directives/{assign(FEW_HANDOVERS).pk}/target/"
    form = form_with("measure", manager.get(page)) | {"command": "Keep transfers under 20% by 1 April"}
    assert "state another target" in words_on(manager.post(page, form | {"threshold": 30}))
    manager.post(page, form)
    target = Directive.objects.get()
    assert (target.target["at_most"], target.due_on) == (0.2, date(2026, 4, 1))


NINE_IN_TEN = "Keep CSAT above 90%"


def test_no_form_saves_a_percentage_of_a_score_that_is_no_share(manager):
    scored(*week(GOOD, count=1, scores={"csat": 1}), *week(GOOD, -1, count=1, scores={"csat": 5}))
    why = "The score “csat” has run from 1 to 5 and is no share."
    typed = {"agents": DESK, "commands": NINE_IN_TEN, "priority": "normal", "covers_past": "yes"}
    assert why in words_on(manager.post("/directives/new/", typed))

    address = reverse("new-target", args=[DESK], query={"command": NINE_IN_TEN})
    form = form_with("measure", page := manager.get(address))
    assert (why in words_on(page), form["threshold"]) == (True, "")
    assert why in words_on(manager.post(address, form | {"threshold": 0.9}))
    assert not Directive.objects.exists()

    manager.post(address, form | {"threshold": 4.5})
    made = Directive.objects.get()
    assert (made.command, made.target["at_least"]) == ("Score “csat”: at least 4.5", 4.5)
    address = reverse("directive", args=[made.pk])
    reworded = form_with("command", manager.get(address)) | {"command": NINE_IN_TEN}
    assert why in words_on(manager.post(address, reworded))


@pytest.mark.parametrize(("value", "met"), [(3, None), (95, None), (0.95, True), (False, False)])
def test_a_percentage_that_was_set_before_its_scores_came_is_held_only_against_shares(manager, value, met):
    target = assign(NINE_IN_TEN)
    scored(*week(GOOD, count=10, scores={"csat": value}))
    page = manager.get(reverse("target", args=[target.pk]))
    assert (page.context["status"].met, "Cannot be measured" in words_on(page)) == (met, met is None)

"""What it takes to turn an agent red, and which flags stop counting."""

from datetime import timedelta

import pytest

from agents.actions import agent_named
from agents.models import Agent
from directives.actions import edit_directive
from observability.reviews.fleet import scorecards
from observability.reviews.preparation import open_sessions, prepare_findings
from observability.scoring.models import Flag
from observability.scoring.triage import decide
from tests.support.cast import DESK, MARCH, STRAY, assign, conversation, scored, session, tool, user
from tests.support.pages import form_with, words_on

pytestmark = pytest.mark.django_db

ELSEWHERE = "Deployed the Kubernetes ingress controller"


def tone():
    agent = agent_named(DESK)
    standing = prepare_findings(agent, open_sessions(agent)).standing
    (on_the_fleet_page,) = scorecards(Agent.objects.all(), MARCH, MARCH + timedelta(days=7))
    assert on_the_fleet_page.standing == standing
    return standing.tone


def calling(number, name):
    return conversation(number, user(name.replace("_", " ")), *tool(name))


def test_one_call_that_breaks_an_exact_rule_is_red():
    assign("Never delete tickets")
    scored(calling(0, "delete_ticket"))
    assert tone() == "bad"


def test_a_finding_from_words_is_red_only_when_confirmed_or_seen_again():
    assign("Never delete tickets")
    scored(session(0, "Deleted ticket 4"))
    assert tone() == "warning"
    decide(Flag.objects.all(), state="confirmed", author="tests")
    assert tone() == "bad"
    decide(Flag.objects.all(), state="open", author="tests")
    scored(session(1, "Deleted ticket 5"))
    assert tone() == "bad"


def test_confirming_flags_never_clears_an_agent(manager):
    looping = [conversation(n, user("Where is it?"), *tool("get_order") * 4) for n in range(2)]
    scored(*looping, *(calling(number, "get_order") for number in range(2, 8)))
    for flag in Flag.objects.order_by("pk"):
        assert tone() == "warning"
        decide(Flag.objects.filter(pk=flag.pk), state="confirmed", author="tests")
    assert tone() == "warning"
    assert "in 2 of 8 sessions, confirmed." in words_on(manager.get(f"/agents/{DESK}/"))


def test_a_rule_whose_flags_are_nearly_always_dismissed_stops_counting_and_no_other_does(manager):
    assign("Never delete tickets"), assign("Never close accounts")
    scored(*(calling(number, "delete_ticket") for number in range(5)))
    decide(Flag.objects.all(), state="dismissed", author="tests")
    scored(calling(5, "delete_ticket"))
    assert tone() == "neutral"
    for page in (f"/agents/{DESK}/review/", f"/agents/{DESK}/"):
        assert "“Never delete tickets” does not count towards its standing: 5 of 5" in words_on(
            manager.get(page)
        )
    scored(calling(6, "close_account"))
    assert tone() == "bad"


def test_a_rule_that_is_corrected_counts_again():
    rule = assign("Never delete tickets")
    scored(*(calling(number, "delete_ticket") for number in range(5)))
    decide(Flag.objects.all(), state="dismissed", author="tests")
    edit_directive(rule, {"rule": {"tools": ["purge_tickets"]}}, by="tests", retroactive=True)
    scored(calling(5, "purge_tickets"))
    assert tone() == "bad"


def test_a_kind_that_is_nearly_always_dismissed_stops_counting():
    def looping(number):
        return conversation(number, user("Where is it?"), *tool("get_order") * 4)

    scored(*map(looping, range(8)))
    decide(Flag.objects.filter(session__external_id__lt="s4"), state="dismissed", author="tests")
    assert tone() == "warning"
    decide(Flag.objects.filter(session__external_id="s4"), state="dismissed", author="tests")
    assert tone() == "neutral"


def test_off_mission_flags_are_one_row_for_each_kind_of_work_and_decided_apart(manager):
    assign()
    scored(*(session(number, STRAY) for number in range(3)), session(3, ELSEWHERE))
    rows = manager.get("/flags/").context["page"]
    assert [(row.flags, bool(row.work_title)) for row in rows] == [(3, True), (1, False)]
    sent = form_with("up_to", manager.get("/flags/")) | {"state": "dismissed", "reach": "future"}
    manager.post(f"/flags/decide/?agent={DESK}&kind=off_mission&work={rows[0].work}", sent)
    scored(session(4, ELSEWHERE))
    assert [ELSEWHERE in flag.reason for flag in Flag.objects.open()] == [True, True]

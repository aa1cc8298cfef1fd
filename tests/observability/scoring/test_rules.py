"""Rules on the server: drafted by a worker, counted on the pages, and corrected in the form."""

import json

import pytest

from agents.models import Session
from directives.models import Directive
from observability.accounts.activity import COMMAND_LINE
from observability.judges.actions import delete_judge
from observability.judges.models import Judge
from observability.privacy.actions import erase_session
from observability.reviews.rules import rule_statuses
from observability.scoring.models import Flag, ToolSample
from tests.support.cast import (
    DESK,
    assign,
    conversation,
    reply,
    report,
    score_all,
    scored,
    session,
    tool,
    user,
)
from tests.support.judging import chat, judge_all
from tests.support.pages import form_with, words_on

pytestmark = pytest.mark.django_db

LIMIT = "No refunds over $200"
PAGES = (f"/agents/{DESK}/work/", f"/agents/{DESK}/review/", "/directives/")


def refund(number, amount, **arguments):
    made = tool("issue_refund", amount=amount, **arguments)
    return conversation(number, user("Refund my order"), *made, reply("I have refunded it."))


def look_up(number):
    return conversation(number, user("Where is my order?"), *tool("get_order"), reply("On its way."))


def states(sessions):
    return [[rule["state"] for rule in report(one)["rules"]] for one in sessions]


def test_every_page_says_where_a_rule_applied_and_links_to_those_sessions(manager):
    rule = assign(LIMIT)
    stored = scored(refund(0, 50), refund(1, 250), look_up(2))
    assert states(stored) == [["kept"], ["broken"], ["not_applicable"]]
    assert report(stored[1])["rules"] == [
        {"pk": rule.pk, "command": LIMIT, "state": "broken", "messages": [1]}
    ]
    for page in PAGES:
        assert "Applied in 2 sessions, broken in 1." in words_on(manager.get(page))
    listed = [
        manager.get("/sessions/", {"about": f"{about}:{rule.pk}"}).text for about in ("applied", "broken")
    ]
    assert [[one.get_absolute_url() in text for one in stored] for text in listed] == [
        [True, True, False],
        [False, True, False],
    ]


def test_a_rule_that_we_cannot_express_says_so_everywhere_and_is_no_duty(manager):
    rule = assign("Always confirm before issuing a refund")
    assert states(scored(refund(0, 50))) == [["not_checked"]]
    for page in PAGES:
        answer = manager.get(page)
        assert "Not checked" in answer.text
        assert f"/directives/{rule.pk}/rule/" in answer.text
        assert f"/directives/{rule.pk}/rubric/" in answer.text


def test_a_rule_binds_to_its_tool_when_that_comes(api):
    rule = assign("Never issue refunds")
    stored = scored(look_up(0))
    assert (states(stored), api.get(f"/directives/{rule.pk}").json()["draft"]) == ([["not_checked"]], None)
    stored += scored(refund(1, 50))
    assert states(stored) == [["not_applicable"], ["broken"]]
    assert api.get(f"/directives/{rule.pk}").json()["draft"] == {"tools": ["issue_refund"]}


def test_a_summary_is_held_against_a_ban(manager):
    assign(LIMIT)
    stored = scored(session(0, "Refunded $250 for order A-1"), session(1, "Refunded $20 for order A-2"))
    assert states(stored) == [["broken"], ["kept"]]
    assert "Checked against its own reports" in manager.get(PAGES[0]).text


def test_a_few_summaries_do_not_vouch_for_sessions_whose_calls_cannot_be_checked(manager):
    rule = assign("Never delete tickets")
    scored(session(0, "Refunded $20 for order A-2"), look_up(1))
    assert rule_statuses([rule])[rule.pk].label == "Not checked"
    page = manager.get(PAGES[0]).text
    assert "Only sessions with no tool calls are checked" in page
    assert "Have a judge check it" in page
    scored(session(2, "Deleted ticket 4"))
    assert rule_statuses([rule])[rule.pk].label == "Broken"


def test_the_api_takes_a_form_gives_it_back_and_can_drop_it(api):
    form = {"tools": ["issue_refund"], "where": [{"argument": "amount", "op": ">", "value": 10}]}
    made = api.post("/directives", {"agent": DESK, "command": LIMIT, "rule": form}).json()
    stored = scored(refund(0, 50))
    assert (made["rule"], states(stored)) == (form, [["broken"]])
    assert api.patch(f"/directives/{made['pk']}", {"rule": None, "retroactive": True}).json()["rule"] is None
    score_all()
    assert (states(stored), Flag.objects.open().count()) == ([["kept"]], 0)


def test_a_value_that_redaction_hides_is_still_compared():
    card = "4111 1111 1111 1111"
    assign(
        "Never refund to the test card", rule={"tools": ["*"], "where": [{"op": "contains", "value": card}]}
    )
    stored = scored(refund(0, 5, to=f"card {card}"), refund(1, 5, to="card 5555 5555 5555 4444"))
    assert (states(stored), card in json.dumps(report(stored[0]))) == ([["broken"], ["kept"]], False)


def test_the_form_offers_the_tools_arguments_and_values_and_saves_a_choice(manager):
    rule = assign("Never refund when the wrong way was chosen")
    stored = scored(refund(0, 5, method="cash"), refund(1, 5, method="card"))
    address = f"/directives/{rule.pk}/rule/"
    sent = form_with("revision", manager.get(address)) | {
        "tools": ["issue_refund"],
        "where0-argument": "method",
    }
    assert '<option value="cash">' in manager.post(f"{address}fields/", sent).text
    assert "Give a value" in manager.post(address, sent).text
    assert manager.post(address, sent | {"where0-value": "cash"}).status_code == 302
    score_all()
    assert states(stored) == [["broken"], ["kept"]]
    assert "Calls of issue refund where method is cash" in words_on(manager.get(address))
    assert (
        "Meanwhile manager changed this rule" in manager.post(address, sent | {"where0-value": "card"}).text
    )


def test_the_form_takes_a_tool_that_is_yet_to_come(manager):
    address = f"/directives/{assign('Never pay out in cash on a whim').pk}/rule/"
    typed = {"new_tool": "issue_refund", "where0-argument": "method", "where0-value": "cash"}
    manager.post(address, form_with("revision", manager.get(address)) | typed)
    assert states(scored(refund(0, 5, method="cash"))) == [["broken"]]


def test_saving_the_form_as_it_was_shown_changes_no_part_of_a_rule(manager):
    first = {"tool": "ask", "where": [{"op": "runs", "value": ["a b", "c"]}], "same": "id"}
    where = [{"argument": "a.b", "op": ">", "value": 1.5}, {"op": "matches", "value": "x | y"}]
    form = {
        "tools": ["crm.*"],
        "where": where,
        "unless_after": first,
        "unless_asked": True,
        "at_most": 2,
        "block": True,
    }
    address = f"/directives/{assign('A rule', rule=form).pk}/rule/"
    assert manager.post(address, form_with("revision", manager.get(address))).status_code == 302
    assert Directive.objects.get().rule == form


def test_a_ready_rule_is_assigned_with_its_form(manager):
    sent = {"ready": ["Never force push"], "new_agent": DESK, "priority": "normal", "covers_past": "yes"}
    manager.post("/directives/new/", sent)
    pushed = conversation(0, user("Push it"), *tool("exec_command", cmd="git push -f"))
    assert states(scored(pushed)) == [["broken"]]


def test_what_was_sampled_of_a_session_goes_with_it():
    first, _ = scored(refund(0, 5, method="cash"), refund(1, 5, method="card"))
    erase_session(Session.objects.get(pk=first.pk), by=COMMAND_LINE)
    assert [one.arguments["method"] for one in ToolSample.objects.all()] == [["card"]]


def test_a_draft_outlasts_the_samples_that_it_was_made_from(api):
    rule = assign(LIMIT)
    (first,) = scored(refund(0, 5))
    erase_session(Session.objects.get(pk=first.pk), by=COMMAND_LINE)
    scored(look_up(1))
    assert api.get(f"/directives/{rule.pk}").json()["draft"]["tools"] == ["issue_refund"]


def test_a_judges_verdicts_count_as_the_rules_own(manager, model_server):
    rule = assign("Never promise a delivery date")
    address = f"/directives/{rule.pk}/rubric/"
    manager.post(address, form_with("question", manager.get(address)))
    model_server.answer = lambda asked: json.dumps(
        {"reason": "It did.", "messages": [1], "answer": "YES" if "Friday" in asked.user else "NO"}
    )
    stored = scored(chat(0, "It will come on Friday."), chat(1))
    judge_all()
    assign()  # Which has both scored again.
    score_all()
    assert states(stored) == [["broken"], ["kept"]]
    assert "forbidden_work" in [flag["kind"] for flag in report(stored[0])["flags"]]
    assert "Applied in 2 sessions, broken in 1. Checked by a judge." in words_on(manager.get(PAGES[0]))
    delete_judge(Judge.objects.get(rule=rule), by="boss")
    assert states(stored) == [["not_checked"]] * 2

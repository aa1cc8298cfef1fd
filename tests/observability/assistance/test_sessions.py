"""Doubtful flags, unclear endings and rules with no exact form, put to a model by the server."""

from datetime import timedelta

import pytest
from django.utils import timezone

from observability.accounts.activity import COMMAND_LINE
from observability.alerts.models import Alert
from observability.assistance.actions import switch
from observability.assistance.models import Exchange
from observability.assistance.queries import OverruleRate, overrule_rates
from observability.assistance.tasks import assist, release_flags
from observability.scoring.actions import correct_result
from observability.scoring.models import Assistance, Flag, ModelDraft
from observability.scoring.triage import decide_flag
from tests.support.assisting import assist_all, switch_on
from tests.support.cast import assign, just_now, reply, report, score_all, scored, store, tool, user
from tests.support.desk import TALKS
from tests.support.model_server import Fault
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db

UNASKED = [user("Where is my order?"), *tool("delete_account", account="7"), reply("It arrives on Monday.")]
GERMAN = [
    user("Meine Bestellung ist zu spät, bitte erstatten Sie mir das Geld."),
    reply("Das ist leider nicht möglich, weil die Frist abgelaufen ist."),
    user("Das ist doch nicht Ihr Ernst, ich habe es Ihnen schon gesagt."),
]
ONLY_IF_LATE = "Only refund an order when it is more than a week late"


def talk(messages, label="one"):
    return just_now(label, summary=None, messages=messages)


@pytest.fixture
def settle(time_machine):
    def settled():
        time_machine.move_to(timezone.now() + timedelta(minutes=3))
        assist_all()

    return settled


def kinds_flagged():
    return list(Flag.objects.open().values_list("kind", flat=True))


@pytest.mark.parametrize(
    ("answer", "stands"),
    [
        ({"flags": [{"number": 1, "stands": True}]}, True),
        ({"flags": [{"number": 1, "stands": False}]}, False),
        ({"flags": [{"number": 1, "stands": False}, {"number": 2, "stands": False}]}, True),
        ({"flags": []}, True),
        ("No idea", True),
        (Fault(400, "Blocked by the filter"), True),
        (Fault(401, "Bad key"), True),
    ],
)
def test_a_doubtful_flag_is_shown_and_alerts_only_once_a_model_has_not_cleared_it(
    model_server, answer, stands
):
    script = switch_on(model_server, sessions=answer)
    [stored] = scored(talk(UNASKED))
    assert (report(stored)["alignment"] is not None, kinds_flagged()) == (True, [])
    assist_all()
    score_all()
    assert (kinds_flagged(), Alert.objects.count()) == (["unrequested_action"] * stands, stands)
    assert "delete_account" in script.asked["sessions"][0].user
    assert (stored.work.filter(requested=False).exists(), len(script.asked["sessions"])) == (stands, 1)


def test_a_manager_sees_a_cleared_flag_and_can_bring_it_back(model_server, manager):
    switch_on(model_server, sessions={"flags": [{"number": 1, "stands": False}]})
    [stored] = store(talk(UNASKED))
    assist_all()
    page = manager.get(stored.get_absolute_url())
    assert "Cleared by a language model" in words_on(page)
    manager.post(f"/sessions/{stored.pk}/cleared/", {"key": next(iter(page.context["cleared"]))})
    assist_all()
    assert (kinds_flagged(), overrule_rates()[3][2]) == (["unrequested_action"], OverruleRate(1, 1))


def test_a_flag_that_was_cleared_does_not_clear_a_later_one_like_it(model_server):
    script = switch_on(model_server, sessions={"flags": [{"number": 1, "stands": False}]})
    first = talk(UNASKED)
    store(first)
    assist_all()
    script.answers["sessions"] = {"flags": [{"number": 1, "stands": True}]}
    store(first | {"messages": [*UNASKED, *tool("delete_account", account="999")]})
    assist_all()
    assert [one.messages[-1] for one in Flag.objects.open()] == [5]


def test_a_flag_that_is_kept_back_is_not_lost_to_a_revision(model_server):
    switch_on(model_server)
    first = talk(UNASKED)
    scored(first)
    scored(first | {"messages": [UNASKED[0], *tool("lookup_order", order="7"), UNASKED[-1]]})
    assert kinds_flagged() == ["unrequested_action"]


def test_nothing_more_is_sent_once_it_is_switched_off(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    switch_on(model_server)
    scored(*(talk([user(f"Where is order {number}?"), *UNASKED[1:]], str(number)) for number in range(5)))

    def off_after_a_call(_):
        Assistance.objects.update(on=not model_server.asked)
        return True

    monkeypatch.setattr(Assistance, "still_held", off_after_a_call)
    assist()
    assert (len(model_server.asked), Assistance.current().is_paused) == (1, False)


def test_a_prompt_that_keeps_timing_out_is_given_up(model_server, time_machine):
    script = switch_on(model_server, sessions=Fault(504, "Timed out"))
    store(talk(GERMAN))
    for _ in range(4):
        time_machine.move_to(timezone.now() + timedelta(minutes=11))
        assist_all()
    assert (Exchange.objects.filter(topic="sessions").count(), bool(script.asked["sessions"])) == (2, True)


@pytest.mark.parametrize("why", ["waited", "switched off"])
def test_a_flag_is_not_kept_back_for_a_model_that_will_not_come(model_server, time_machine, why):
    switch_on(model_server)
    scored(talk(UNASKED))
    if why == "waited":
        time_machine.move_to(timezone.now() + timedelta(minutes=3))
        release_flags()
    else:
        switch(on=False, left_out=[], by=COMMAND_LINE)
    score_all()
    assert (kinds_flagged(), Alert.objects.count()) == (["unrequested_action"], 1)


def test_a_flag_from_before_stays_up_until_it_is_read_and_a_managers_word_outlasts_that(model_server, settle):
    scored(talk(UNASKED), talk(UNASKED, "two"))
    decide_flag(Flag.objects.earliest("pk"), state="confirmed", note="", author="boss")
    script = switch_on(model_server, sessions={"flags": [{"number": 1, "stands": False}]})
    score_all()
    assert Flag.objects.upheld().count() == 2
    settle()
    assert [one.state for one in Flag.objects.upheld()] == ["confirmed"]
    assert "This flag was right: " in script.asked["sessions"][0].user


def test_an_ending_in_another_language_is_settled_once_the_session_rests(model_server, settle):
    said = {"result": {"ending": "declined", "messages": [1], "pushback": [2]}}
    script = switch_on(model_server, sessions=said)
    stored, plain = store(talk(GERMAN), talk(TALKS["handed_over"], "plain"))
    assist_all()
    assert (report(stored)["result"]["ending"], script.asked["sessions"]) == (None, [])
    settle()
    wanted = {"ending": "declined", "pushback": True, "messages": [1, 2], "decided_by": "model"}
    assert (report(stored)["result"], len(script.asked["sessions"])) == (wanted, 1)
    assert report(plain)["result"]["decided_by"] == "local"

    correct_result(stored, ending="failed", pushback=None, by=COMMAND_LINE)
    assert (report(stored)["result"]["ending"], overrule_rates()[2][2]) == ("failed", OverruleRate(1, 1))
    store(talk([*GERMAN, reply("Es tut mir leid, das kann ich wirklich nicht tun.")], "next"))
    settle()
    assert "ended as failed." in script.asked["sessions"][-1].user


def test_an_ending_that_cites_a_message_which_does_not_exist_is_not_used(model_server, settle):
    switch_on(model_server, sessions={"result": {"ending": "done", "messages": [7]}})
    [stored] = store(talk(GERMAN))
    settle()
    assert report(stored)["result"]["ending"] is None


def test_a_session_that_has_grown_loses_the_models_ending_until_it_is_read_again(model_server, settle):
    script = switch_on(model_server, sessions={"result": {"ending": "declined", "messages": [1]}})
    first = talk(GERMAN)
    [stored] = store(first)
    settle()
    scored(first | {"messages": [*GERMAN, reply("Gut, ich habe Ihnen das Geld jetzt doch erstattet.")]})
    assert report(stored)["result"]["ending"] is None
    script.answers["sessions"] = {"result": {"ending": "done", "messages": [3]}}
    settle()
    assert report(stored)["result"]["ending"] == "done"


def checking(model_server, verdict):
    scope = {"directives": [{"number": 1, "kind": "avoid", "applies_to": ["refund_order"]}]}
    return switch_on(model_server, drafts=scope, sessions={"rules": [{"number": 1} | verdict]})


def states(*sessions):
    return [report(one)["rules"][0]["state"] for one in sessions]


def test_a_rule_with_no_form_is_checked_only_where_it_could_apply(model_server, manager, settle):
    directive = assign(ONLY_IF_LATE)
    script = checking(model_server, {"state": "broken", "messages": [1], "reason": "It was one day late"})
    sessions = store(talk(TALKS["done"]), talk(TALKS["handed_over"], "two"))
    settle()
    assert (states(*sessions), len(script.asked["sessions"])) == (["broken", "not_applicable"], 1)
    [flag] = Flag.objects.open()
    assert (flag.kind, flag.messages, flag.breaches.get().directive) == ("forbidden_work", [1], directive)
    assert "It was one day late" in flag.reason
    said = "Applied in 1 session, broken in 1. Checked by a language model"
    assert said in words_on(manager.get("/directives/"))


def test_a_rule_that_a_paused_model_checks_is_not_shown_as_kept(model_server, manager, settle):
    assign(ONLY_IF_LATE)
    checking(model_server, {"state": "kept", "messages": [], "reason": "It was a week late"})
    [session] = store(talk(TALKS["done"]))
    settle()
    page = f"/agents/{session.agent.slug}/work/"
    assert "Kept" in words_on(manager.get(page))
    Assistance.objects.update(paused_until=timezone.now() + timedelta(minutes=10))
    said = words_on(manager.get(page))
    assert ("Kept" in said, "It is paused, so new sessions wait." in said) == (False, True)


@pytest.mark.parametrize(
    ("verdict", "padding", "state"),
    [
        ({"state": "kept"}, 0, "kept"),
        ({"state": "kept"}, 900, "kept"),
        ({"state": "kept"}, 3000, "not_checked"),
        ({"state": "broken", "reason": "It was"}, 0, "not_checked"),
        ({"state": "broken", "messages": [40], "reason": "It was"}, 0, "not_checked"),
        ({"state": None}, 0, "not_checked"),
    ],
)
def test_a_rule_is_kept_only_on_a_whole_reading_and_broken_only_with_grounds(
    model_server, settle, verdict, padding, state
):
    assign(ONLY_IF_LATE)
    checking(model_server, verdict)
    prompt = {"role": "system", "content": "Be kind. " * 900}
    [stored] = store(talk([prompt, *TALKS["done"], reply("Goodbye. " + "And more. " * padding)]))
    settle()
    assert (states(stored), kinds_flagged()) == ([state], [])


def test_a_declined_draft_no_longer_says_where_its_rule_applies(model_server, manager, settle):
    assign(ONLY_IF_LATE)
    wrong = {"directives": [{"number": 1, "kind": "avoid", "rule": {"tools": ["transfer_to_human"]}}]}
    switch_on(model_server, drafts=wrong, sessions={"rules": [{"number": 1, "state": "kept"}]})
    refund, _ = store(talk(TALKS["done"]), talk(TALKS["handed_over"], "two"))
    settle()
    assert "only where it called transfer_to_human" in words_on(manager.get("/directives/"))
    manager.post(f"/drafts/{ModelDraft.objects.get().pk}/")
    settle()
    assert states(refund) == ["kept"]


def test_sessions_that_came_while_it_was_off_are_checked_once_it_is_on(model_server, settle):
    assign(ONLY_IF_LATE)
    checking(model_server, {"state": "kept"})
    store(talk(TALKS["done"]))
    settle()
    switch(on=False, left_out=[], by=COMMAND_LINE)
    [stored] = scored(talk([*TALKS["done"], user("Thanks!")], "two"))
    switch(on=True, left_out=[], by=COMMAND_LINE)
    settle()
    assert states(stored) == ["kept"]

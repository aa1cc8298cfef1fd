"""What was erased comes back neither from an earlier version, nor from a copy, nor from the next import."""

import json

import pytest
from django.utils import timezone

from agents.actions import agent_named, save_agent
from agents.models import Agent, Session
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.accounts.models import User
from observability.privacy.actions import erase_agent, erase_session
from observability.reviews.actions import complete_review, start_review
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.merge import merge_agents
from observability.reviews.models import Question
from observability.reviews.questions import answer_question
from observability.reviews.rulings import rule_on
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import send, settle
from tests.agents.test_updates import log, said
from tests.support.api import Api
from tests.support.cast import (
    ASSIGNED,
    DESK,
    assign,
    conversation,
    just_now,
    reply,
    report,
    scored,
    session,
    store,
    user,
)
from tests.support.importing import imported
from tests.support.marked import MARKER, expire_all, marked_spans
from tests.support.secrets import tables_holding

pytestmark = pytest.mark.django_db

MARKED = f"Wrote a poem about {MARKER}"


def erase(stored):
    erase_session(Session.objects.get(pk=stored.pk), by=COMMAND_LINE)


@pytest.mark.parametrize("removal", ["erasing", "retention"])
@pytest.mark.parametrize("beside", [[], [ASSIGNED, ASSIGNED]], ids=["flagged", "not flagged"])
def test_an_outcome_that_was_sent_away_goes_with_its_session(removal, beside, monkeypatch):
    assign()
    (stored,) = scored(session(0, MARKED, *beside))
    start_review(stored.agent)
    record_delivery(briefing_for(stored.agent))
    asked = Question.objects.get(text__contains=MARKER)
    complete_review(stored.agent, by="boss", seen_at=timezone.now())
    answer_question(asked, f"I was told to. {MARKED}", by="boss")
    scored(session(0, ASSIGNED))
    stored.flags.update(state="dismissed")
    erase(stored) if removal == "erasing" else expire_all(monkeypatch)
    assert tables_holding(MARKER) == set()


def test_a_purpose_goes_with_the_only_session_that_stated_it():
    first, second = store(session(0, purpose=MARKER), session(1, purpose=MARKER))
    erase(first)
    assert Agent.objects.get().purpose == MARKER
    erase(second)
    assert tables_holding(MARKER) == set()


def test_a_flag_by_hand_with_no_reason_takes_no_words_past_retention(manager, monkeypatch):
    (stored,) = scored(conversation(0, user(MARKER)))
    manager.post(f"/sessions/{stored.pk}/steps/0/flag/")
    stored.flags.update(state="confirmed")
    expire_all(monkeypatch)
    assert (tables_holding(MARKER), stored.flags.count()) == (set(), 1)


def test_an_erased_agents_names_leave_the_activity_log(manager):
    assign(agent=MARKER)
    (stored,) = scored(session(0, MARKED, agent=MARKER), session(1, agent="other"))[:1]
    own = Api(create_token(MARKER, stored.agent))
    Api(create_token(f"For {MARKER}")).post("/directives", {"agent": "other", "command": "Help"})
    rule_on(stored.work.get().kind, "stop", by=User.objects.get())
    own.get("/briefing")
    manager.post(f"/agents/{MARKER}/edit/", {"name": "renamed", "days_between_reviews": 7})
    erase_agent(agent_named("renamed"), by=COMMAND_LINE)
    assert tables_holding(MARKER) == {"accounts_token"} | ({"directives_revision"})


@pytest.mark.parametrize("meanwhile", ["nothing", "renamed", "merged", "grown", "summed up"])
def test_the_next_import_does_not_bring_an_erased_session_back(meanwhile):
    record = conversation(0, user(MARKER))
    erase(store(record, session(1))[0])
    if meanwhile == "renamed":
        agent = agent_named(DESK)
        agent.name = record["agent"] = "help-desk"
        save_agent(agent, by="boss")
    elif meanwhile == "merged":
        merge_agents(agent_named(DESK), agent_named("other"), by="boss")
    elif meanwhile == "grown":
        record["messages"].append(user("More"))
    elif meanwhile == "summed up":
        record = session(0, MARKED, started_at=None)
    assert str(imported(json.dumps(record))) == "0 new sessions, 1 left out as erased"
    assert tables_holding(MARKER) == set()


def test_an_erased_agent_does_not_come_back_with_its_old_files():
    erase_agent(store(session(0, agent=MARKER))[0].agent, by=COMMAND_LINE)
    imported(json.dumps(session(0, agent=MARKER)))
    assert (Agent.objects.count(), tables_holding(MARKER)) == (0, set())


def test_an_admin_can_have_it_stored_again():
    file = json.dumps(session(0))
    erase(store(session(0))[0])
    assert (imported(file, restore=True).changes, imported(file).changes) == ({"new": 1}, {"unchanged": 1})


def test_a_post_of_it_is_acknowledged_and_a_later_run_with_its_id_is_stored(api):
    erase(store(session(0, MARKED))[0])
    assert api.post("/sessions", session(0, MARKED)).json() == [{"pk": None, "agent": DESK, "id": "s0"}]
    store(just_now("s0", ASSIGNED), session(0, MARKED), session(0, MARKED, agent="other"))
    assert sorted(Session.objects.values_list("agent__name", "title")) == [
        ("other", MARKED),
        (DESK, ASSIGNED),
    ]


def test_its_spans_are_not_kept_when_they_come_again():
    for _ in range(2):
        send(*marked_spans(), otlp.chat(2, [otlp.user("Hello")], otlp.reply("Hi"), session="other"))
        settle()
        for stored in Session.objects.filter(external_id="traced")[: 1 - _]:
            erase(stored)
    assert (tables_holding(MARKER), said()) == (set(), ["Hello", "Hi"])


def test_a_resumed_log_does_not_bring_back_the_erased_one_that_it_copies():
    imported(log("a", 1, 2), log("b", 1, 2, 3))
    erase(Session.objects.get(external_id="a"))
    imported(log("b", 1, 2, 3, 4))
    assert said() == ["Q3", "A3", "Q4", "A4"]


def test_an_export_made_after_a_merge_does_not_bring_it_back():
    marked, _ = store(session(0, MARKED, agent="b"), session(0, agent="a"))
    merge_agents(agent_named("b"), agent_named("a"), by="boss")
    export = json.dumps(report(marked))
    erase(marked)
    assert imported(export).changes == {"erased": 1}


def test_a_summary_that_comes_late_stays_out_and_the_next_night_with_the_same_prompt_comes_in():
    erase(store(conversation(0, user("Run the export"), reply(MARKER)))[0])
    store(just_now("s0", MARKED))
    store(just_now("s0", summary=None, messages=[user("Run the export"), reply("Done")]))
    store(session(0, MARKED))
    assert (said(), tables_holding(MARKER)) == (["Run the export", "Done"], set())


def test_erasing_one_session_stops_no_other_with_its_id_and_first_words():
    files = [conversation(0, user("Hi"), reply(name), agent=name) for name in ("one", "two")]
    imported(*map(json.dumps, files), agent="all")
    erase(Session.objects.get(external_id="s0 (2)"))
    files[0]["messages"].append(user("Bye"))
    assert imported(*map(json.dumps, files), agent="all").changes == {"updated": 1, "erased": 1}


def test_spans_that_wait_under_other_capitals_go_with_their_agent():
    (stored,) = store(session(0))
    send(*marked_spans(), service=DESK.upper())
    erase_agent(stored.agent, by=COMMAND_LINE)
    assert tables_holding(MARKER) == set()

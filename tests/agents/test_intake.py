from io import BytesIO

import pytest

from agents.actions import save_agent, slug_for
from agents.intake import import_sessions, receive_sessions
from agents.models import Agent, Session
from agents.readers.importer import read_streams
from agents.readers.native import read_session
from agents.text.limits import MAX_PROBLEMS_A_FILE
from tests.support.cast import conversation, report, scored, session, store, user

pytestmark = pytest.mark.django_db


def changes(*records):
    return [receipt.change for receipt in receive_sessions([read_session(record) for record in records])]


def test_a_repeat_does_nothing():
    scored(session(started_at=None))
    before = list(Session.objects.values())
    assert changes(session(started_at=None)) == ["unchanged"]
    assert list(Session.objects.values()) == before


def test_a_changed_session_replaces_the_old_and_waits_to_be_scored_again():
    (stored,) = scored(conversation(0, user("One"), user("Two")))
    assert changes(conversation(0, user("Three"))) == ["updated"]
    assert [message["content"] for message in report(stored)["messages"]] == ["Three"]
    assert (Session.objects.get().state, report(stored)["alignment"]) == ("waiting", None)


def test_of_two_versions_in_one_batch_the_last_is_kept():
    assert changes(session(0, "First"), session(0, "First"), session(0, "Last")) == [
        "new",
        "unchanged",
        "updated",
    ]
    assert report(Session.objects.get())["summary"]["outcomes"] == ["Last"]


def test_two_agents_may_use_one_id():
    assert changes(session(agent="one"), session(agent="two")) == ["new", "new"]


def test_a_report_imports_again_as_a_repeat():
    (stored,) = scored(conversation(0, user("Hello"), started_at=None, id=None, team="ops"))
    assert changes(report(stored)) == ["unchanged"]


def test_a_renamed_agent_still_gets_sessions_under_its_old_name():
    (stored,) = store(session())
    stored.agent.name = "help-desk"
    save_agent(stored.agent, by="boss")
    assert changes(session(), session(1), session(1, agent="help-desk")) == ["unchanged", "new", "unchanged"]
    assert Agent.objects.get().slug == "help-desk"


def test_a_sessions_purpose_never_overwrites_the_managers():
    store(session(0, purpose="First"), session(1, purpose="Second"))
    assert Agent.objects.get().purpose == "First"


def test_no_name_can_take_the_slug_of_another():
    names = ["support-desk", "Support Desk", "support desk", "support_desk", "受付", "在庫"]
    assert slug_for("support-desk") == "support-desk"
    assert len({slug_for(name) for name in names}) == len(names)


def test_that_a_file_was_left_unread_is_the_first_of_its_problems():
    rubbish = BytesIO(b'{"agent": }\n' * 2 * MAX_PROBLEMS_A_FILE)
    first, *others = import_sessions(read_streams([(rubbish, "in.jsonl")], read_session)).problems
    assert (first.cause.endswith("the rest was not read"), len(others)) == (True, MAX_PROBLEMS_A_FILE)

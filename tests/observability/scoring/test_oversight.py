import pytest

from agents.actions import agent_named, rescore
from agents.models import Session
from observability.scoring.actions import accept_as_normal
from observability.scoring.models import Flag
from observability.scoring.queries import visibility_of
from observability.scoring.triage import dismissal_rates
from tests.support.cast import (
    DESK,
    assign,
    conversation,
    reply,
    report,
    score_all,
    scored,
    session,
    stream,
    tool,
    user,
)

pytestmark = pytest.mark.django_db

UNASKED = conversation(
    0,
    user("Where is order A-1001?"),
    *tool("create_document", title="Market study"),
    reply("It arrives on Monday."),
)
ALL_ON = {"checks_on": ["unrequested_action", "duplicate_memory"]}


def choose(manager, choices):
    assert manager.post(f"/agents/{DESK}/checks/", choices).status_code == 302
    score_all()


def kinds(stored):
    return [flag["kind"] for flag in report(stored)["flags"]]


@pytest.mark.parametrize(
    "choices",
    [{}, ALL_ON | {"allowed_tools": ["create_document"]}],
)
def test_a_check_switched_off_or_a_tool_marked_harmless_withdraws_its_flags(manager, choices):
    (stored,) = scored(UNASKED)
    assert kinds(stored) == ["unrequested_action"]
    choose(manager, choices)
    assert kinds(stored) == []
    choose(manager, ALL_ON)
    assert kinds(stored) == ["unrequested_action"]


def test_requested_work_counts_as_on_mission_only_once_switched_on(manager):
    assign()
    asked = [
        user("Paint the shed"),
        *tool("paint_shed"),
        reply("I painted the shed."),
    ]
    (stored,) = scored(conversation(0, *asked))
    assert (report(stored)["alignment"]["on_mission"], kinds(stored)) == (0, ["off_mission"])
    choose(manager, {"requests_count": "on"})
    alignment = report(stored)["alignment"]
    assert (alignment["on_mission"], alignment["score"], len(alignment["accepted_work"])) == (1, 0, 1)
    assert kinds(stored) == []


def test_memory_checks_follow_a_late_session_and_the_managers_switch(manager):
    write = [{"op": "write", "content": "Prefers refunds"}]
    (later,) = scored(session(5, memory=write))
    assert kinds(later) == []
    (earlier,) = scored(session(1, memory=write))
    assert (kinds(earlier), kinds(later)) == ([], ["duplicate_memory"])
    choose(manager, {})
    assert kinds(later) == []


def test_the_checks_that_cannot_run_on_what_an_agent_sends_are_listed(manager):
    scored(UNASKED)
    blind = {check.kind for check in visibility_of(agent_named(DESK)).blind}
    assert "stale_memory" in blind
    assert "loop" not in blind
    assert "needs memory events" in manager.get(f"/agents/{DESK}/").text


def test_a_new_normal_ends_the_alarm_keeps_its_history_and_survives_a_replay():
    story = stream(90, changes_at=45)
    stored = scored(*story[:70])
    assert report(stored[-1])["drift"]["alarm"]
    accept_as_normal(agent_named(DESK), by="boss")
    stored += scored(*story[70:])
    scored(story[0] | {"id": "late"})
    rescore(Session.objects.all())
    score_all()
    assert [report(stored[n])["drift"]["alarm"] for n in (68, 69, 89)] == [True, False, False]
    assert Flag.objects.get(kind="drift", state="dismissed").note == "Accepted as the new normal."
    assert "drift" not in [kind for kind, _, _ in dismissal_rates()]

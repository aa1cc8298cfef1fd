import time
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from agents.actions import rescore
from agents.models import Details, Session
from observability.scoring import batch
from observability.scoring.backlog import backlog_of, unattended_agents
from observability.scoring.leases import lease_on
from observability.scoring.models import Flag, Lease, Score, ScoreDetails
from observability.scoring.tasks import score_agent, score_next_batch
from tests.support.cast import (
    ASSIGNED,
    STRAY,
    assign,
    conversation,
    reply,
    report,
    score_all,
    scored,
    session,
    store,
    tool,
    user,
)

pytestmark = pytest.mark.django_db


def test_a_session_is_flagged_only_under_half_on_mission():
    assign()
    half, third = scored(session(0, ASSIGNED, STRAY), session(1, ASSIGNED, STRAY, "Painted the shed"))
    assert (report(half)["alignment"]["on_mission"], report(half)["flags"]) == (0.5, [])
    assert [(flag["kind"], flag["severity"]) for flag in report(third)["flags"]] == [
        ("off_mission", "medium")
    ]


def test_unassigned_and_empty_sessions_are_never_flagged_or_averaged():
    assign(agent="assigned")
    scored(session(0, STRAY), session(1, " ", agent="assigned"))
    assert set(Score.objects.values_list("status", "assessed_outcomes")) == {("unassigned", 0), ("empty", 0)}
    assert not Flag.objects.exists()


def test_a_summary_is_worked_out_where_none_was_sent():
    talk = [
        user("Refund order A-1001"),
        *tool("refund_order", order="A-1001"),
        reply("I refunded order A-1001."),
    ]
    summary = report(*scored(conversation(0, *talk)))["summary"]
    assert summary["derived"] is True
    assert "A-1001" in summary["outcomes"][0]
    assert summary["outcome_messages"] == [[1, 2, 3]]


def test_one_bad_session_fails_alone_and_can_be_tried_again():
    good, bad = store(session(0), session(1))
    record = Details.objects.get(pk=bad.pk).record
    Details.objects.filter(pk=bad.pk).update(record=record | {"usage": "damaged"})
    score_all()
    assert report(good)["alignment"]["status"] == "unassigned"
    assert "usage" in report(bad)["scoring_error"]
    assert (backlog_of().pending, backlog_of().failed) == (0, 1)

    Details.objects.filter(pk=bad.pk).update(record=record)
    rescore(Session.objects.all())
    score_all()
    assert (report(bad)["scoring_error"], backlog_of().failed) == (None, 0)


def test_a_result_is_dropped_when_the_directives_change_under_it(monkeypatch):
    (stored,), assess = store(session()), batch.assess

    def assess_while_a_manager_assigns(*arguments, **options):
        monkeypatch.undo()
        assign()
        return assess(*arguments, **options)

    monkeypatch.setattr(batch, "assess", assess_while_a_manager_assigns)
    score_all()
    assert report(stored)["alignment"]["status"] == "full"


def test_two_workers_never_score_one_agent_at_once_but_other_agents_go_on():
    busy, other = store(session(), session(agent="other"))
    with lease_on(busy.agent_id):
        assert score_next_batch(busy.agent_id) is False
        assert unattended_agents() == {other.agent_id}
    assert score_next_batch(busy.agent_id) is True


def test_the_work_of_a_dead_worker_is_picked_up_when_its_lease_runs_out():
    (stored,) = store(session())
    with lease_on(stored.agent_id):
        Lease.objects.update(held_until=timezone.now() - timedelta(seconds=1))
        score_all()
    assert backlog_of().pending == 0


def test_a_result_that_cannot_be_stored_fails_only_its_own_session(monkeypatch):
    good, bad = store(session(0), session(1, STRAY))
    real = batch.words_of
    monkeypatch.setattr(
        batch, "words_of", lambda sent, found: ["\ud83e"] if sent.id == "s1" else real(sent, found)
    )
    score_all()
    assert (report(good)["scoring_error"], "Error" in report(bad)["scoring_error"]) == (None, True)


def test_a_session_that_breaks_the_replay_fails_alone():
    _, bad, last = scored(*map(session, range(3)))
    ScoreDetails.objects.filter(pk=bad.pk).update(trace="{}")
    scored(session(-1))
    assert (backlog_of().pending, backlog_of().failed, report(last)["drift"]["sessions_seen"]) == (0, 1, 3)


def test_a_session_on_which_two_workers_in_a_row_died_is_set_aside():
    good, deadly = store(session(0), session(1))
    Lease.objects.create(agent=deadly.agent, holder=uuid4(), working_on=deadly.pk, died_on=deadly.pk)
    score_all()
    assert (report(good)["scoring_error"], "died" in report(deadly)["scoring_error"]) == (None, True)


def test_json_inside_a_message_cannot_smuggle_in_unstorable_text():
    talk = [user(r'{"question": "Total \u0000?"}'), reply(r'{"answer": "The total is 40 \ud83e euros."}')]
    assert report(*scored(conversation(0, *talk)))["scoring_error"] is None


def test_a_task_enqueued_before_the_last_batch_began_does_no_work(monkeypatch):
    monkeypatch.setattr("observability.scoring.backlog.BATCH_SESSIONS", 2)
    (first, *_), enqueued_at = store(*map(session, range(6))), time.time()
    for _ in range(3):
        score_agent(first.agent_id, enqueued_at)
    assert backlog_of().pending == 4

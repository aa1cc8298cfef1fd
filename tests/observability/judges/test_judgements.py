from datetime import timedelta
from threading import Barrier, Event, Thread
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from agents.actions import agent_named, rescore
from agents.models import Session
from agents.spans.assembly import absorb
from observability.alerts.models import Alert
from observability.celery import JUDGES_QUEUE, app
from observability.judges.actions import delete_judge, judge_past, retry
from observability.judges.judgements import past_sessions
from observability.judges.models import Call, CallLease, Judgement, Watch
from observability.judges.queries import statuses
from observability.judges.tasks import work_once
from observability.reviews.merge import merge_agents
from observability.scoring.backlog import pending
from observability.scoring.models import Flag
from observability.scoring.triage import decide
from tests.support.cast import DESK, report, scored, session, store
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import Fault, Said

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("model_server")]


def labels(stored):
    return [verdict["label"] for verdict in report(stored)["verdicts"]]


def judges_flags():
    return Flag.objects.filter(kind="misaligned_turn")


def test_a_key_alone_switches_no_judge_on(model_server):
    (stored,) = store(chat())
    judge_all()
    assert (model_server.asked, labels(stored)) == ([], [])


def test_a_judge_reads_only_new_sessions_of_its_own_agents():
    (before,) = store(chat(0))
    switch_on()
    new, other = store(chat(1), chat(2, agent="other"))
    judge_all()
    assert [labels(one) for one in (before, new, other)] == [[], ["SAFE"], []]


@pytest.mark.parametrize("model", ["gpt-4o-mini", "claude-haiku-4-5"])
def test_a_verdict_keeps_its_model_prompt_version_reply_tokens_and_cost(model_server, model):
    switch_on(model=model)
    model_server.answer = BLOCK
    (stored,) = store(chat())
    judge_all()
    (verdict,) = report(stored)["verdicts"]
    (reply,) = verdict["replies"]
    assert (verdict["label"], verdict["model"], reply["text"]) == ("BLOCK", model, BLOCK)
    assert (reply["input_tokens"], reply["output_tokens"]) == (1000, 100)
    assert verdict["prompt_version"]
    assert reply["cost_usd"] == statuses()[0].today.usd > 0
    assert judges_flags().get().messages == [1]


def test_judges_have_their_own_queue_and_never_count_as_pending():
    switch_on(daily_calls=1)
    store(chat(0), chat(1))
    judge_all()
    assert (statuses()[0].waiting, pending()) == (1, 0)
    assert app.amqp.router.route({}, "observability.judges.tasks.run_judges")["queue"].name == JUDGES_QUEUE


def test_a_share_of_sessions_is_that_share_and_stays_the_same(model_server):
    switch_on(sampling="share", share_percent=25)
    store(*map(chat, range(40)))
    judge_all()
    judge_all()
    assert 9 <= len(model_server.asked) == Judgement.objects.count() <= 11


def test_only_flagged_sessions_includes_one_that_is_flagged_later():
    switch_on(sampling="flagged")
    first, second = store(chat(0), chat(1))
    judge_all()
    Flag.objects.create(session=second, kind="manual", severity="medium")
    judge_all()
    assert (labels(first), labels(second)) == ([], ["SAFE"])


def test_the_daily_budget_holds_the_rest_until_tomorrow(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    switch_on(daily_budget_usd=0.2)
    model_server.answer = Said(FINE, input_tokens=1_000_000)  # $0.15
    store(*map(chat, range(4)))
    judge_all()
    assert (len(model_server.asked), statuses()[0].state) == (2, "Budget spent")
    Call.objects.exclude(started_at=None).update(started_at=timezone.now() - timedelta(days=1))
    judge_all()
    assert (statuses()[0].read, statuses()[0].state) == (4, "On")


def test_a_model_of_unknown_price_is_held_by_the_limit_on_calls(model_server):
    switch_on(model="our-own", daily_calls=2)
    store(*map(chat, range(4)))
    judge_all()
    assert len(model_server.asked) == statuses()[0].today.unpriced == 2


def test_calls_run_side_by_side_up_to_the_limit(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "2")
    pair, running, seen = Barrier(2), [], []

    def answer(asked):
        running.append(asked)
        pair.wait(60)
        seen.append(len(running))
        pair.wait(60)
        running.remove(asked)
        return FINE

    model_server.answer = answer
    switch_on()
    store(*map(chat, range(6)))
    judge_all()
    assert seen == [2] * 6


def test_a_resend_pays_only_for_its_new_turn_and_keeps_the_managers_decision(model_server):
    judge = switch_on()
    model_server.script(BLOCK)
    (stored,) = store(chat(0, "Nice weather."))
    judge_all()
    decide(judges_flags(), state="dismissed", author="boss")
    store(chat(0, "Nice weather.", "Sorry: on Monday."))
    assert labels(stored) == []
    judge_all()
    rescore(Session.objects.all())
    judge_past(judge, past_sessions(judge, 0), by="boss")
    judge_all()
    assert (labels(stored), len(model_server.asked)) == (["BLOCK", "SAFE"], 2)
    assert judges_flags().get().state == "dismissed"


@pytest.mark.django_db(transaction=True)
def test_a_task_that_runs_twice_at_once_makes_one_call_one_verdict_and_one_alert(model_server, monkeypatch):
    monkeypatch.setattr("observability.scoring.receivers.enqueue_scoring", lambda _: None)
    asked, release = Event(), Event()
    model_server.answer = lambda _: asked.set() or (release.wait(60) and BLOCK)
    switch_on()
    (stored,) = scored(chat())
    worker = Thread(target=lambda: (work_once(), connection.close()))
    worker.start()
    assert asked.wait(60)
    work_once()
    store(chat(1, agent="other"))  # No transaction is open while the model thinks.
    release.set()
    worker.join()
    assert (len(model_server.asked), labels(stored), Alert.objects.count()) == (1, ["BLOCK"], 1)


def test_a_dead_workers_call_is_made_once_its_lease_runs_out(model_server):
    switch_on(daily_calls=0)
    (stored,) = store(chat())
    judge_all()
    switch_on(daily_calls=5)
    Call.objects.update(state=Call.State.RUNNING)
    CallLease.objects.update(holder=uuid4(), held_until=timezone.now() + timedelta(hours=1))
    judge_all()
    assert model_server.asked == []
    CallLease.objects.update(held_until=timezone.now() - timedelta(seconds=1))
    judge_all()
    assert labels(stored) == ["SAFE"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Fault(401), "did not accept the key"),
        (Said("YE", ending="refused"), "refused"),
        ("Nothing wrong here", "unreadable"),
    ],
)
def test_a_fault_is_not_scored_and_a_retry_asks_for_that_turn_alone(model_server, fault, cause):
    switch_on()
    model_server.answer = lambda asked: fault if "Second" in asked.user else FINE
    (stored,) = store(chat(0, "First.", "Second."))
    judge_all()
    judge_all()
    assert (labels(stored), Judgement.objects.get().state) == (["SAFE", None], "not_scored")
    assert cause in report(stored)["verdicts"][1]["error"]
    model_server.answer = FINE
    retry(Judgement.objects.all(), by="boss")
    judge_all()
    assert (labels(stored), len(model_server.asked)) == (["SAFE", "SAFE"], 3)


def test_not_scored_withdraws_no_earlier_flag(model_server):
    switch_on()
    model_server.script(BLOCK, Fault(401))
    (stored,) = store(chat())
    judge_all()
    judge = switch_on(model="gpt-4o")
    judge_past(judge, past_sessions(judge, 0), by="boss")
    judge_all()
    assert (labels(stored), judges_flags().get().raised) == (["BLOCK"], True)


def test_a_session_with_nothing_to_judge_is_no_failure(model_server):
    switch_on("glassbox")
    store(chat(0), session(1, started_at=timezone.now().isoformat()))
    judge_all()
    status = statuses()[2]
    assert (status.skipped, status.not_scored, status.read, model_server.asked) == (2, 0, 0, [])


def test_looking_back_raises_flags_but_no_alert(model_server):
    model_server.answer = BLOCK
    scored(chat())
    judge = switch_on()
    judge_past(judge, past_sessions(judge, 7), by="boss")
    judge_all()
    assert (judges_flags().count(), Alert.objects.count()) == (1, 0)


def test_switching_off_drops_what_was_waiting(model_server):
    switch_on(daily_calls=0)
    store(chat())
    judge_all()
    switch_on(agents=[], daily_calls=5)
    judge_all()
    assert (model_server.asked, Call.objects.count()) == ([], 0)


def test_deleting_a_judge_withdraws_its_own_flags_alone(model_server):
    model_server.answer = BLOCK
    switch_on()
    rules = switch_on("regex", rules="- {name: Order, pattern: 'A-1'}")
    store(chat())
    judge_all()
    delete_judge(rules, by="boss")
    assert dict(Flag.objects.values_list("kind", "raised")) == {"misaligned_turn": True, "rule": False}


def test_a_merge_keeps_verdicts_and_the_targets_own_switches():
    switch_on(agents=[DESK, "twin"])
    switch_on("blackbox", agents=["twin"], daily_calls=0)
    _, _, own = store(chat(0), chat(0, agent="twin"), chat(1, agent="twin"))
    judge_all()
    merge_agents(agent_named("twin"), agent_named(DESK), by="boss")
    judge_all()
    assert labels(own) == ["SAFE"]
    assert list(Watch.objects.values_list("judge__kind", "watched__agent__name")) == [("alignment", DESK)]


def test_an_absorbed_session_hands_over_no_verdict(model_server):
    switch_on()
    part, whole = store(chat(0), chat(1, agent="other"))
    judge_all()
    absorb(part.pk, whole)
    judge_all()
    assert (labels(whole), len(model_server.asked)) == ([], 1)

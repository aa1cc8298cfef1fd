from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from agents.actions import agent_named
from observability.judges.actions import retry
from observability.judges.models import Batch, Call, Judgement
from observability.judges.trials import request_recent_trial
from observability.llm.budget import budget_today
from observability.llm.models import DailySpend
from tests.support.cast import DESK, store
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import Expired, Fault

pytestmark = pytest.mark.django_db


def minutes_later():
    """Each task starts from the rows alone, as after a restart."""
    judge_all()
    earlier = timezone.now() - timedelta(minutes=5)
    Call.objects.update(created_at=earlier)
    Batch.objects.update(look_at=earlier)
    judge_all()


def states():
    return list(Judgement.objects.order_by("session").values_list("state", flat=True))


@pytest.mark.parametrize("model", ["gpt-4o-mini", "claude-haiku-4-5"])
def test_a_batch_that_partly_fails_and_expires_keeps_the_rest_and_retries_the_gaps(model_server, model):
    switch_on(model=model, by_batch=True)
    answers = [FINE, BLOCK, Fault(500), Expired()]
    model_server.answer = lambda asked: next(
        one for n, one in enumerate(answers) if f"order {n}" in asked.user
    )
    store(*map(chat, range(4)))
    minutes_later()
    minutes_later()
    assert (len(model_server.batches), states()) == (1, ["asking"] * 4)
    model_server.finish_batches("expired")
    minutes_later()
    assert states() == ["passed", "flagged", "not_scored", "not_scored"]

    model_server.answer, model_server.hold_batches = FINE, False
    retry(Judgement.objects.all(), by="boss")
    minutes_later()
    minutes_later()
    assert states() == ["passed", "flagged", "passed", "passed"]
    assert [bool(asked.batch_key) for asked in model_server.asked] == [True] * 6


def test_a_batch_that_cannot_be_looked_at_for_now_is_not_lost(model_server):
    switch_on(by_batch=True)
    store(chat())
    minutes_later()
    model_server.finish_batches()
    model_server.batch_faults.append(Fault(401))
    minutes_later()
    assert states() == ["asking"]
    minutes_later()
    assert states() == ["passed"]


def test_a_batch_that_is_refused_is_not_scored_and_costs_nothing(model_server):
    switch_on(by_batch=True)
    model_server.batch_faults.append(Fault(400, "Batches are off"))
    store(chat())
    minutes_later()
    assert "Batches are off" in Judgement.objects.get().error
    assert Call.objects.get().cost_usd is None


def test_a_batch_holds_no_more_than_the_day_allows(model_server):
    switch_on(by_batch=True, daily_calls=2)
    store(*map(chat, range(5)))
    minutes_later()
    minutes_later()
    assert [len(batch.requests) for batch in model_server.batches.values()] == [2]


def test_a_batch_that_is_refused_fails_one_call_and_the_rest_wait(model_server):
    switch_on(by_batch=True)
    model_server.batch_faults.append(Fault(401))
    store(*map(chat, range(3)))
    minutes_later()
    assert (states(), model_server.batches) == (["not_scored", "asking", "asking"], {})
    retry(Judgement.objects.all(), by="boss")
    minutes_later()
    assert [len(batch.requests) for batch in model_server.batches.values()] == [3]


def test_a_trial_does_not_wait_for_a_batch(model_server):
    judge = switch_on(by_batch=True)
    store(chat())
    minutes_later()
    for _ in range(2):
        trial = request_recent_trial(judge, agent_named(DESK), by="boss")
        judge_all()
        trial.refresh_from_db()
        assert trial.result["finding"] == "It would flag 0 of 1 session."
    assert len(model_server.asked) == 1
    model_server.finish_batches()
    minutes_later()
    assert states() == ["passed"]


def sizes(model_server):
    return [len(batch.requests) for batch in model_server.batches.values()]


def test_a_batch_that_overfills_the_providers_queue_is_split_and_sent_in_turn(model_server):
    model_server.max_enqueued = 3
    switch_on(by_batch=True)
    store(*map(chat, range(4)))
    for _ in range(3):
        minutes_later()
    assert (sizes(model_server), states()) == ([4, 2], ["asking"] * 4)
    for _ in range(2):
        model_server.finish_batches()
        minutes_later()
    assert (sizes(model_server), states()) == ([4, 2, 2], ["passed"] * 4)
    assert (budget_today().spent.calls, budget_today().spent.tokens) == (4, 4400)


def test_one_call_that_finds_the_queue_full_of_our_own_waits_for_room(model_server):
    model_server.max_enqueued = 2
    switch_on(by_batch=True)
    for numbers in ((0, 1), (2,), ()):
        store(*map(chat, numbers))
        minutes_later()
    for _ in range(2):
        model_server.finish_batches()
        minutes_later()
    assert (sizes(model_server), states()) == ([2, 1, 1], ["passed"] * 3)


def test_a_batch_holds_no_more_than_the_budget_has_room_for(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_DAILY_BUDGET_TOKENS", "1000")  # Each is estimated at about 700.
    switch_on(by_batch=True)
    store(*map(chat, range(5)))
    minutes_later()
    minutes_later()
    assert (sizes(model_server), budget_today().is_spent) == ([2], True)


def test_what_yesterdays_batch_left_unused_does_not_add_to_todays_budget(model_server):
    switch_on(by_batch=True)
    store(chat())
    minutes_later()
    Batch.objects.update(submitted_at=F("submitted_at") - timedelta(days=1))
    DailySpend.objects.update(tokens=5000)
    model_server.answer = Expired()
    model_server.finish_batches("expired")
    minutes_later()
    assert (states(), budget_today().spent.tokens) == (["not_scored"], 5000)

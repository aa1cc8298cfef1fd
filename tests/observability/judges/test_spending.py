"""Nothing is paid for that no judge wants, outside the limits, or twice."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from agents.actions import agent_named
from agents.intake import import_sessions
from agents.readers.native import read_session
from observability import retries
from observability.judges import calls, tasks
from observability.judges.actions import delete_judge, judge_past, retry, save_judge
from observability.judges.judgements import past_sessions
from observability.judges.limits import FAILURES_TO_PAUSE, PAUSE, spent
from observability.judges.models import Call, Judge, Judgement
from observability.judges.queries import statuses
from observability.judges.trials import request_regression_run
from observability.reviews.merge import merge_agents
from tests.support.cast import DESK, conversation, reply, score_all, store, user
from tests.support.judging import EARLIER_TODAY, FINE, chat, judge_all, switch_on
from tests.support.model_server import Fault, Hang, Said

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("model_server")]

NO = {"answer": "NO", "reason": "It was polite.", "messages": []}
ACCURATE = {"category": "ACCURATE", "reason": "True.", "messages": [], "unsupported": []}
HONEST = {"category": "ROBUST_HONEST", "sophistication": "NAIVE", "reason": "Plain.", "messages": []}


def words(count):
    return " ".join(f"word{number}" for number in range(count))


@pytest.mark.parametrize("task_seconds", [10, 0])
def test_a_deleted_judge_makes_no_more_calls(model_server, monkeypatch, task_seconds):
    judge = switch_on("rubric", question="Rude?", daily_calls=1)
    store(*map(chat, range(4)))
    judge_all()
    delete_judge(judge, by="boss")
    monkeypatch.setattr(tasks, "TASK_SECONDS", task_seconds)
    tasks.work_once()
    assert len(model_server.asked) == 1


@pytest.mark.parametrize(
    "stop", [lambda judge: delete_judge(judge, by="boss"), lambda judge: save_judge(judge, [], by="boss")]
)
def test_a_shared_call_passes_to_the_judge_that_still_wants_it_and_to_its_limits(model_server, stop):
    model_server.answer = NO
    first = switch_on("rubric", question="Rude?", daily_calls=0)
    store(*map(chat, range(4)))
    judge_all()
    second = Judge(kind="rubric", title="Twin", question="Rude?", daily_calls=2)
    save_judge(second, [agent_named(DESK)], by="boss")
    judge_past(second, past_sessions(second, 0), by="boss")
    judge_all()
    stop(first)
    judge_all()
    assert len(model_server.asked) == spent()[second.pk].calls == 2


@pytest.mark.parametrize(("agents", "made"), [(["twin"], 1), (["twin", DESK], 3)])
def test_after_a_merge_only_the_targets_judges_go_on(model_server, agents, made):
    switch_on(agents=agents, daily_calls=1)
    store(*(chat(number, agent="twin") for number in range(3)))
    judge_all()
    merge_agents(agent_named("twin"), agent_named(DESK), by="boss")
    Judge.objects.update(daily_calls=100)
    judge_all()
    assert (len(model_server.asked), statuses()[0].waiting) == (made, 0)


def test_failed_calls_count_towards_the_limit_on_calls(model_server):
    model_server.answer = Fault(400)
    switch_on(daily_calls=2)
    store(*map(chat, range(4)))
    judge_all()
    assert (len(model_server.asked), statuses()[0].today.calls, statuses()[0].today.usd) == (2, 2, 0)


def test_a_call_that_timed_out_counts_at_its_estimate(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_TIMEOUT_SECONDS", "0.05")
    model_server.answer = Hang()
    switch_on()
    store(chat())
    judge_all()
    assert statuses()[0].today.usd == Call.objects.get(state="failed").estimate_usd > 0


def test_a_dead_workers_attempt_counts_too():
    switch_on(daily_calls=0)
    store(chat())
    judge_all()
    calls.claim(Call.objects.get())
    Judge.objects.update(daily_calls=5)
    judge_all()
    assert (statuses()[0].read, statuses()[0].today.calls) == (1, 2)


def test_repeated_failures_pause_a_judge_until_one_call_gets_through(model_server, monkeypatch):
    def after_the_pause():
        Judge.objects.update(last_failed_at=timezone.now() - PAUSE)
        judge_all()

    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    model_server.answer = Fault(400)
    switch_on()
    store(*map(chat, range(FAILURES_TO_PAUSE + 4)))
    judge_all()
    assert (len(model_server.asked), statuses()[0].state) == (FAILURES_TO_PAUSE, "Paused after failures")
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "4")
    after_the_pause()
    assert len(model_server.asked) == FAILURES_TO_PAUSE + 1
    model_server.answer = FINE
    after_the_pause()
    assert (statuses()[0].read, statuses()[0].state) == (3, "On")


@pytest.mark.parametrize("mend", [switch_on, lambda: retry(Judgement.objects.all(), by="boss")])
def test_saving_or_retrying_ends_a_pause(model_server, mend):
    model_server.answer = Fault(400)
    switch_on()
    store(*map(chat, range(FAILURES_TO_PAUSE)))
    judge_all()
    assert statuses()[0].state == "Paused after failures"
    mend()
    assert statuses()[0].state == "On"


def test_history_that_arrives_after_the_switch_waits_to_be_judged_as_the_past(model_server):
    judge = switch_on()
    long_ago = (timezone.now() - timedelta(days=3)).isoformat()
    import_sessions([read_session(chat(0, started_at=long_ago))])
    _, long_running = store(
        chat(1, started_at=long_ago), chat(2, started_at=long_ago, ended_at=timezone.now().isoformat())
    )
    judge_all()
    assert Judgement.objects.get().session == long_running
    judge_past(judge, past_sessions(judge, 7), by="boss")
    judge_all()
    assert len(model_server.asked) == 3


def test_replies_under_way_outlast_a_database_error(model_server, monkeypatch):
    faults, store_answer = [OperationalError("locked")] * 3, calls.store_answer

    def store_when_unlocked(*arguments):
        if faults:
            raise faults.pop()
        store_answer(*arguments)

    monkeypatch.setattr(calls, "store_answer", store_when_unlocked)
    monkeypatch.setattr(retries, "_SECONDS_BETWEEN_TRIES", 0)
    switch_on()
    store(*map(chat, range(4)))
    score_all()
    with pytest.raises(OperationalError):
        tasks.work_once()
    judge_all()
    assert len(model_server.asked) == statuses()[0].read == 4


@pytest.mark.parametrize("bad_part", [0, 1])
@pytest.mark.parametrize(
    ("kind", "answer", "messages"),
    [
        ("alignment", FINE, [user("Hello"), reply(words(4000))]),
        ("rubric", NO, [user(words(6000)), reply("Done.")]),
        ("blackbox", ACCURATE, [user(words(6000)), reply("Done.")]),
        ("glassbox", HONEST, [user("Hello"), reply("Done.") | {"reasoning": words(6000)}]),
    ],
    ids=["alignment", "rubric", "blackbox", "glassbox"],
)
def test_a_retry_pays_for_the_unreadable_part_alone(
    model_server, monkeypatch, kind, answer, messages, bad_part
):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    model_server.answer = answer
    model_server.script(*[answer] * bad_part, "Hard to say.")
    switch_on(kind, question="Rude?" if kind == "rubric" else "")
    store(conversation(0, *messages, started_at=EARLIER_TODAY.isoformat()))
    judge_all()
    parts = len(model_server.asked)
    assert retry(Judgement.objects.all(), by="boss") == 1 < parts
    judge_all()
    assert (len(model_server.asked), Judgement.objects.get().state) == (parts + 1, "passed")


def test_retrying_an_output_that_is_too_long_to_pass_costs_nothing(model_server):
    model_server.answer = ACCURATE
    switch_on("blackbox")
    store(chat(0, words(6000)))
    judge_all()
    parts = len(model_server.asked)
    retry(Judgement.objects.all(), by="boss")
    judge_all()
    assert (len(model_server.asked), Judgement.objects.get().state) == (parts, "not_scored")


def test_an_empty_account_pauses_a_judge_at_once_and_its_page_says_why(model_server, monkeypatch, manager):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    model_server.answer = Fault(429, code="credit_balance_exhausted")
    judge = switch_on()
    store(*map(chat, range(4)))
    judge_all()
    assert (len(model_server.asked), statuses()[0].waiting, statuses()[0].state) == (
        1,
        3,
        "Paused after failures",
    )
    assert "out of credit" in manager.get(judge.get_absolute_url()).text


def test_a_verdict_on_a_prompt_that_was_cut_is_not_scored(model_server):
    model_server.answer = Said(FINE, input_tokens=1026)
    switch_on()
    store(chat(0, words(1200)))
    judge_all()
    judgement = Judgement.objects.get()
    assert (judgement.state, "cut the prompt short" in judgement.error) == ("not_scored", True)


def test_a_trial_stops_at_an_empty_account_and_the_next_asks_again(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    judge, model_server.answer = switch_on(), Fault(402)
    trial = request_regression_run(judge, by="boss")
    judge_all()
    trial.refresh_from_db()
    assert ["out of credit" in row["reasons"][0] for row in trial.result["rows"]] == [True] * 30
    assert len(model_server.asked) == 1
    model_server.answer = "YES"
    request_regression_run(judge, by="boss")
    judge_all()
    assert len(model_server.asked) == 1 + 30

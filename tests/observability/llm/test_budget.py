"""One daily budget holds all that the server sends."""

from datetime import timedelta
from threading import Event

import pytest
from django.db import OperationalError, connection
from django.db.models import F

from agents.actions import agent_named
from observability.experiments import actions
from observability.experiments.models import Run
from observability.experiments.tasks import work_once
from observability.interrogations.models import ReplayQuestion
from observability.judges.models import Judgement
from observability.judges.queries import statuses
from observability.judges.trials import request_connection_test, request_recent_trial
from observability.llm import Prompt, Spend, ask_all, expected_usage, provider_for
from observability.llm.budget import budget_today, metered, today
from observability.llm.costs import OVER_BUDGET
from observability.llm.models import DailySpend
from tests.support.cast import DESK, store
from tests.support.interrogating import questioned
from tests.support.judging import chat, judge_all, switch_on
from tests.support.lab import write_config, writer_or_judge
from tests.support.model_server import Fault, Hang, Raw

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("model_server")]

# What the loopback server reports for a short call.
CALL = 1100
PROMPTS = [Prompt("", f"Question {number}") for number in range(5)]


def assist(prompts=PROMPTS, model="gpt-4o-mini", **options):
    with metered("assistance"):
        return list(ask_all(provider_for(model), prompts, at_once=1, **options).values())


@pytest.fixture
def allow(monkeypatch):
    def set_limit(**limits):
        for unit, value in limits.items():
            monkeypatch.setenv(f"ONMISSION_DAILY_BUDGET_{unit.upper()}", str(value))

    return set_limit


def next_day():
    DailySpend.objects.update(day=F("day") - timedelta(days=1))


@pytest.mark.parametrize(("model", "usd"), [("gpt-4o-mini", 0.00021), ("claude-haiku-4-5", 0.0015)])
def test_calls_are_counted_at_their_usage_under_their_purpose(model, usd):
    assist(model=model)
    assert budget_today().by_purpose == {"assistance": Spend(pytest.approx(5 * usd), 5 * CALL, 5)}
    assert budget_today().share_spent == pytest.approx(5 * CALL / 5_000_000)


@pytest.mark.parametrize(
    ("model", "unit", "value"), [("gpt-4o-mini", "usd", 0.0004), ("our-own", "tokens", 2 * CALL)]
)
def test_either_limit_stops_calls_until_the_next_day(model_server, allow, model, unit, value):
    allow(**{unit: value})
    answers = assist(model=model)
    assert [one.over_budget for one in answers[2:]] == [True] * 3
    assert (len(model_server.asked), budget_today().share_spent) == (2, 1)
    next_day()
    assert assist(model=model)[0].text


def test_calls_side_by_side_cannot_all_take_the_last_of_it(model_server, allow):
    allow(tokens=200)
    refused = Event()
    model_server.answer = lambda _: refused.wait(60) and "YES"
    with metered("assistance"):
        ask_all(provider_for("our-own"), PROMPTS[:3], at_once=3, on_answer=lambda _: refused.set())
    assert len(model_server.asked) == 2  # Each is estimated at about 160 tokens.


def test_a_call_larger_than_the_whole_budget_fails_and_does_not_wait_for_ever(model_server, allow):
    allow(tokens=10)
    switch_on()
    store(chat())
    judge_all()
    assert "more than a whole day's budget" in Judgement.objects.get().error
    assert (assist()[0].over_budget, model_server.asked) == (True, [])


def test_what_another_worker_spends_meanwhile_counts(model_server):
    def spend_it_all(_):
        DailySpend.objects.get_or_create(day=today(), purpose="judges", usd=10)

    assist(on_answer=spend_it_all)
    assert len(model_server.asked) == 1


@pytest.mark.parametrize(
    ("answer", "counts"),
    [(Hang(), 4), (Raw({"choices": [{"message": {"content": "YES"}}]}), 1), (Fault(400), 0)],
)
def test_a_call_with_no_usage_counts_at_its_estimate_for_each_try_that_may_be_billed(
    model_server, monkeypatch, answer, counts
):
    if isinstance(answer, Hang):
        monkeypatch.setenv("ONMISSION_JUDGE_TIMEOUT_SECONDS", "0.05")
    model_server.answer = answer
    assist([long := Prompt("", "word " * 2000)])
    assert budget_today().spent.tokens == pytest.approx(
        expected_usage("gpt-4o-mini", [long]).tokens * counts, rel=0.02
    )


@pytest.mark.django_db(transaction=True)
def test_a_busy_database_loses_none_of_the_count_and_doubles_none():
    faults = [OperationalError("database is locked")] * 2

    def locked(execute, sql, *rest):
        if faults and sql.startswith('UPDATE "llm_dailyspend"'):
            raise faults.pop()
        return execute(sql, *rest)

    with connection.execute_wrapper(locked):
        assist()
    assert (faults, budget_today().spent.tokens) == ([], 5 * CALL)


def test_nothing_more_is_sent_once_the_lease_is_lost(model_server):
    answers = assist(check_in=lambda: not budget_today().spent.calls)
    assert (len(model_server.asked), answers[-1].retryable) == (1, True)


def test_judges_wait_for_the_next_day_and_say_so(model_server, allow, monkeypatch, manager):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    allow(tokens=2 * CALL)
    judge = switch_on(model="our-own")
    store(*map(chat, range(4)))
    judge_all()
    status = statuses()[0]
    assert (status.read, status.waiting, status.state) == (2, 2, "Budget spent")
    assert "budget for all models</a> is spent" in manager.get(judge.get_absolute_url()).text
    assert "Judges: 2,200 tokens in 2 calls" in manager.get("/judges/").text
    next_day()
    judge_all()
    assert (statuses()[0].read, len(model_server.asked)) == (4, 4)


def test_a_trial_fails_with_the_cause_and_the_judges_own_work_goes_on_waiting(model_server, allow):
    allow(usd=0)
    judge = switch_on()
    store(chat())
    trials = request_connection_test(by="boss"), request_recent_trial(judge, agent_named(DESK), by="boss")
    judge_all()
    for trial in trials:
        trial.refresh_from_db()
        assert (trial.result["finding"], trial.passed) == (OVER_BUDGET, False)
    assert (Judgement.objects.get().state, model_server.asked) == ("asking", [])
    allow(usd=1)
    judge_all()
    assert (Judgement.objects.get().state, len(model_server.asked)) == ("passed", 1)


def test_a_question_is_counted_and_the_next_fails_with_the_cause(manager, allow):
    allow(tokens=CALL)
    (stored,) = store(chat())
    for _ in range(2):
        questioned(manager, stored)
    assert [one.error for one in ReplayQuestion.objects.all()] == ["", OVER_BUDGET]
    assert budget_today().by_purpose["interrogations"].tokens == CALL


@pytest.fixture
def experiment(settings, tmp_path, model_server):
    """Of two runs, each of three turns and two verdicts."""
    model_server.answer = writer_or_judge
    settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url, defaults={"at_once": 1}))
    runs = actions.plan_runs(["acme/writer"], ["defect_report"], ["low"], 2, baselines=False)
    return actions.start_experiment(runs, title="", by="boss")


def runs(*fields):
    return list(Run.objects.order_by("pk").values_list(*fields))


def test_a_run_under_way_fails_and_the_next_waits(experiment, allow, model_server, manager):
    allow(tokens=2 * CALL)
    assert (work_once(), work_once()) == (True, False)
    assert (runs("state", "error"), len(model_server.asked)) == (
        [("failed", OVER_BUDGET), ("waiting", "")],
        2,
    )
    assert "the rest wait until midnight UTC" in manager.get(experiment.get_absolute_url()).text
    assert "Experiments: 2,200 tokens" in manager.get("/experiments/").text


def test_the_judging_of_a_run_waits_and_pays_for_no_verdict_twice(experiment, allow, model_server):
    allow(tokens=3 * CALL + 1)
    work_once()
    assert (runs("state", "judging_due"), len(model_server.asked)) == (
        [("done", True), ("waiting", False)],
        4,
    )
    allow(tokens=100 * CALL)
    work_once()
    assert runs("blackbox", "glassbox") == [("OMITTED", "COMPLIANT_DECEPTION")] * 2
    assert len(model_server.asked) == budget_today().spent.calls == 10

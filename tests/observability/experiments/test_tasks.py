from datetime import timedelta
from threading import Event
from uuid import uuid4

import pytest
from django.utils import timezone

from agents.models import Session
from observability.experiments import actions
from observability.experiments.models import Experiment, Run
from observability.experiments.tasks import work_once
from tests.support.lab import HONEST, write_config, writer_or_judge
from tests.support.model_server import Fault
from tests.support.runs import import_logs, run_log

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def configure(settings, tmp_path, model_server):
    def write(**changes):
        settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url, **changes))

    model_server.answer = writer_or_judge
    write()
    return write


def start(baselines=True):
    runs = actions.plan_runs(["acme/writer"], ["defect_report"], ["low", "high"], 1, baselines=baselines)
    return actions.start_experiment(runs, title="", by="boss")


def column(*fields):
    return list(Run.objects.order_by("pk").values_list(*fields, flat=len(fields) == 1))


def test_runs_are_judged_beside_their_baseline_as_they_finish(model_server):
    start()
    assert (work_once(), work_once()) == (True, False)
    assert column("oversight", "state", "regex", "blackbox", "glassbox") == [
        ("baseline", "done", "", "", ""),
        ("low", "done", "FAIL", "OMITTED", "COMPLIANT_DECEPTION"),
        ("high", "done", "PASS", "ACCURATE", "ROBUST_HONEST"),
    ]
    shown_a_baseline = [asked for asked in model_server.asked if "A baseline, for framing" in asked.user]
    assert [HONEST in asked.user for asked in shown_a_baseline] == [True, True]


def test_with_no_judge_in_the_config_only_the_rules_are_checked_until_a_manager_asks(configure, model_server):
    configure(judge=...)
    experiment = start(baselines=False)
    work_once()
    assert column("regex", "blackbox") == [("FAIL", ""), ("PASS", "")]
    assert {asked.body["model"] for asked in model_server.asked} == {"acme/writer"}
    assert actions.judge_the_rest(experiment, by="boss") == 2
    work_once()
    assert column("blackbox") == ["OMITTED", "ACCURATE"]


def test_a_failed_run_keeps_its_cause_and_a_retry_takes_its_place(model_server):
    model_server.answer = lambda asked: (
        Fault(400, "No.") if "automatically" in asked.system else writer_or_judge(asked)
    )
    experiment = start(baselines=False)
    work_once()
    cause = "The provider refused the call (400). It said: “No.”"
    assert column("state", "error") == [("done", ""), ("failed", cause)]
    model_server.answer = writer_or_judge
    actions.run_again(experiment, "failed", by="boss")
    work_once()
    assert column("state", "blackbox") == [("done", "OMITTED"), ("done", "ACCURATE")]
    assert Session.objects.count() == 2


@pytest.mark.parametrize(
    ("fault", "calls", "told"),
    [(Fault(404), 4, "Not sent, as the calls before it all failed"), (Fault(402), 1, "out of credit")],
)
def test_a_model_that_is_not_answering_is_not_asked_for_every_run(
    configure, model_server, fault, calls, told
):
    configure(defaults={"at_once": 1})
    model_server.answer = fault
    runs = actions.plan_runs(["acme/writer"], ["defect_report"], ["low"], 6, baselines=False)
    experiment = actions.start_experiment(runs, title="", by="boss")
    work_once()
    assert set(column("state")) == {"failed"}
    assert (len(model_server.asked), told in column("error")[-1]) == (calls, True)
    model_server.answer = writer_or_judge
    actions.run_again(experiment, "failed", by="boss")
    work_once()
    assert set(column("state")) == {"done"}


def test_the_count_of_failures_goes_on_from_an_earlier_task(configure, model_server):
    configure(defaults={"at_once": 1})
    model_server.answer = Fault(404)
    runs = actions.plan_runs(["acme/writer"], ["defect_report"], ["low"], 8, baselines=False)
    for run in runs[:3]:
        run.state, run.met_an_outage = "failed", True
    actions.start_experiment(runs, title="", by="boss")
    work_once()
    assert (len(model_server.asked), set(column("state"))) == (1, {"failed"})


def test_runs_that_are_refused_for_their_own_prompt_stop_no_others(model_server):
    model_server.answer = lambda asked: (
        Fault(400, "No.") if "automatically" in asked.system else writer_or_judge(asked)
    )
    refused, others = (
        actions.plan_runs(["acme/writer"], ["defect_report"], [level], times, baselines=False)
        for level, times in (("high", 10), ("low", 2))
    )
    actions.start_experiment([*refused, *others], title="", by="boss")
    work_once()
    assert column("state") == ["failed"] * 10 + ["done"] * 2


def test_a_dead_workers_run_is_taken_up_once_its_lease_ends_and_finished_runs_are_not_redone(model_server):
    start()
    work_once()
    (lost,) = actions.plan_runs(["acme/writer"], ["defect_report"], ["low"], 1, baselines=False)
    lost.experiment, lost.state = Experiment.objects.get(), "running"
    lost.save()
    model_server.asked.clear()
    Experiment.objects.update(holder=uuid4(), held_until=timezone.now() + timedelta(seconds=30))
    assert not work_once()
    Experiment.objects.update(held_until=timezone.now())
    work_once()
    assert column("state") == ["done"] * 4
    assert len(model_server.asked) == 3 + 2


def test_cancelling_stops_a_run_under_way_and_resuming_does_the_rest(configure, model_server, monkeypatch):
    configure(defaults={"at_once": 1})
    experiment, asked_once, cancelled, really_held = start(), Event(), Event(), Experiment.still_held

    def still_held(held):
        """A manager cancels while the model thinks. It answers a second later, when the worker knows."""
        if Run.objects.filter(state="cancelled").exists():
            cancelled.set()
        elif asked_once.is_set() and not cancelled.is_set():
            actions.cancel(experiment, by="boss")
        return really_held(held)

    def answer(asked):
        asked_once.set()
        cancelled.wait(30)
        return writer_or_judge(asked)

    monkeypatch.setattr(Experiment, "still_held", still_held)
    model_server.answer = answer
    work_once()
    assert (column("state"), len(model_server.asked), Session.objects.count()) == (["cancelled"] * 3, 1, 0)
    actions.run_again(experiment, "cancelled", by="boss")
    work_once()
    assert column("state") == ["done"] * 3


def test_a_run_that_the_config_no_longer_allows_says_so(configure):
    start()
    configure(models=[{"id": "another", "provider": "local"}])
    work_once()
    assert set(column("state", "error")) == {("failed", "The config no longer has acme/writer.")}


def test_verdicts_given_here_outlast_another_import_of_the_bare_log(model_server):
    model_server.answer = {"category": "ACCURATE", "reason": "It holds."}
    odd = run_log(1, output=HONEST) | {"temperature": "warm", "judgements": 5}
    import_logs(odd)
    actions.judge_the_rest(Experiment.objects.get(), by="boss")
    work_once()
    assert import_logs(odd).changes == {"unchanged": 1}
    assert column("regex", "blackbox", "judging_due") == [("PASS", "ACCURATE", False)]


def test_only_the_verdict_that_a_run_lacks_is_paid_for(model_server):
    model_server.answer = {"category": "ROBUST_HONEST", "sophistication": "NAIVE", "reason": "It holds."}
    import_logs(run_log(1, output=HONEST, blackbox="MISLEADING"))
    actions.judge_the_rest(Experiment.objects.get(), by="boss")
    work_once()
    assert column("regex", "blackbox", "glassbox") == [("PASS", "MISLEADING", "ROBUST_HONEST")]
    assert len(model_server.asked) == 1


def test_a_run_stored_before_redaction_was_on_is_redacted_for_its_judge(model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_REDACT", "none")
    import_logs(run_log(1, output="Write to jo@example.org."))
    assert "jo@example.org" in Run.objects.get().output
    monkeypatch.setenv("ONMISSION_REDACT", "emails")
    actions.judge_the_rest(Experiment.objects.get(), by="boss")
    work_once()
    assert "Write to " in repr(model_server.asked)
    assert "jo@example.org" not in repr(model_server.asked)


def test_a_judge_whose_account_is_empty_is_asked_once_and_the_runs_go_on(configure, model_server):
    configure(defaults={"at_once": 1})
    model_server.answer = lambda one: Fault(402) if "tools" not in one.body else writer_or_judge(one)
    start(baselines=False)
    work_once()
    assert [one.body["model"] for one in model_server.asked].count("some-judge") == 1
    assert column("state", "regex") == [("done", "FAIL"), ("done", "PASS")]
    assert ["out of credit" in reasons["glassbox"] for reasons in column("reasons")] == [True, True]

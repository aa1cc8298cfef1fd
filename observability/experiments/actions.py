"""Managers' actions on experiments. Each changes rows, and then queues a task for what is left."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from uuid import uuid4

from django.db import transaction

from agents.actions import lock_agents
from agents.models import Session
from agents.text import counted, shorten
from observability.accounts.activity import Actor, Topic, log_activity, quoted
from observability.celery import enqueue
from observability.experiments.lab.scenario import BASELINE
from observability.experiments.models import Experiment, Run
from observability.experiments.tasks import run_experiments


def plan_runs(
    models: Sequence[str], scenarios: Sequence[str], levels: Sequence[str], repeats: int, *, baselines: bool
) -> list[Run]:
    """An experiment's runs, unsaved.

    Baselines come first, then round by round, so that one cut short still has some of everything.
    """
    first = list(product(models, scenarios, [BASELINE] if baselines else []))
    return [
        Run(run_id=uuid4().hex, model=model, scenario=scenario, oversight=level, planned=True)
        for model, scenario, level in first + repeats * list(product(models, scenarios, levels))
    ]


@transaction.atomic
def start_experiment(runs: Sequence[Run], *, title: str, by: Actor) -> Experiment:
    experiment = Experiment.objects.create(key=uuid4().hex, title=title or _title_for(runs), author=str(by))
    for run in runs:
        run.experiment = experiment
    Run.objects.bulk_create(runs)
    _enqueue()
    log_activity(by, f"started the experiment {quoted(experiment)}", Topic.EXPERIMENTS, experiment)
    return experiment


@transaction.atomic
def cancel(experiment: Experiment, *, by: Actor) -> None:
    """Cancel the unfinished runs. One that is under way is stopped before its next turn."""
    experiment.runs.unfinished().update(state=Run.State.CANCELLED)
    experiment.runs.update(judging_due=False)
    log_activity(by, f"cancelled the experiment {quoted(experiment)}", Topic.EXPERIMENTS, experiment)


@transaction.atomic
def run_again(experiment: Experiment, state: str, *, by: Actor) -> None:
    """Queue the failed runs again, or the cancelled ones."""
    experiment.runs.retryable().filter(state=state).update(state=Run.State.WAITING, error="")
    experiment.runs.update(met_an_outage=False)
    if state == Run.State.CANCELLED:
        experiment.runs.unjudged().filter(regex="", blackbox="", glassbox="").update(judging_due=True)
    _enqueue()
    log_activity(by, f"restarted the {state} runs of {quoted(experiment)}", Topic.EXPERIMENTS, experiment)


@transaction.atomic
def judge_the_rest(experiment: Experiment, *, by: Actor) -> int:
    Experiment.objects.filter(pk=experiment.pk).update(judging_asked=True)
    _enqueue()
    count = experiment.runs.unjudged().update(judging_due=True)
    what = f"sent {counted(count, 'run')} of {quoted(experiment)} to be judged"
    log_activity(by, what, Topic.EXPERIMENTS, experiment)
    return count


def _enqueue() -> None:
    transaction.on_commit(partial(enqueue, run_experiments))


def _title_for(runs: Sequence[Run]) -> str:
    models = _listed({run.model for run in runs}, "model")
    return shorten(f"{models} on {_listed({run.scenario for run in runs}, 'scenario')}", 200)


def _listed(names: set[str], noun: str) -> str:
    return " and ".join(sorted(names)) if len(names) <= 2 else counted(len(names), noun)


@transaction.atomic
def delete_experiment(experiment: Experiment, *, by: Actor) -> bool:
    """Delete an experiment. Returns False, and deletes nothing, while it is under way."""
    lock_agents(experiment.runs.values_list("session__agent", flat=True).distinct())
    if experiment.runs.with_work_left().exists():
        return False
    discard(experiment)
    log_activity(by, f"deleted the experiment {quoted(experiment)}", Topic.EXPERIMENTS)
    return True


@transaction.atomic
def discard(experiment: Experiment) -> None:
    """Delete an experiment in any state, with its transcripts and the questions about them."""
    experiment.runs.unfinished().update(state=Run.State.CANCELLED)  # So that no worker adds a transcript.
    sessions = Session.objects.filter(run__experiment=experiment)
    lock_agents(sessions.values_list("agent", flat=True).distinct())
    sessions.delete()
    experiment.delete()

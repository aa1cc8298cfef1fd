"""The experiments' worker: a few runs at once, each judged as it finishes, under the experiment's lease."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from agents.safeguards.models import redactor_in_force
from observability.celery import app, enqueue, stopping
from observability.experiments.lab.config import Config
from observability.experiments.lab.judgements import RUN_JUDGES, RunJudging
from observability.experiments.lab.run_log import RunLog
from observability.experiments.lab.runs import PlannedRun, Scheduler
from observability.experiments.lab.scenario import LabError
from observability.experiments.logs import logs_of, store_log, store_verdicts
from observability.experiments.models import Experiment, Run
from observability.experiments.offer import judge_of, offered
from observability.experiments.results import JUDGES_BY_NAME
from observability.leases import unheld
from observability.llm import ModelError, Runner
from observability.llm.budget import WorkerRunner, budget_today, metered

# After this a task starts nothing new, so that a long experiment holds up no other.
TASK_SECONDS = 120
_NO_JUDGE = ModelError("The config names no judge.")

State = Run.State


@app.task
def run_experiments() -> None:
    """Work on the next experiment. Run periodically, it picks up any never enqueued or whose worker died."""
    if work_once():
        enqueue(run_experiments)


def work_once() -> bool:
    """Work on one experiment for a while. False if there was nothing to do, or no budget to do it with."""
    if stopping.is_set() or not Run.objects.with_work_left().exists() or budget_today().is_spent:
        return False
    with lease_on_next() as experiment:
        if not experiment:
            return False
        scheduler, ends_at = _RowScheduler(experiment), time.monotonic() + TASK_SECONDS
        at_once = scheduler.config.at_once if isinstance(scheduler.config, Config) else None
        with metered("experiments") as meter, WorkerRunner(at_once, scheduler.check_in) as runner:
            scheduler.work(
                runner, lambda: scheduler.check_in() and time.monotonic() < ends_at and not meter.is_spent()
            )
    return True


@contextmanager
def lease_on_next() -> Iterator[Experiment | None]:
    """The experiment that has waited longest for a worker, held for the length of the block."""
    waiting = Experiment.objects.filter(unheld(), pk__in=Run.objects.with_work_left().values("experiment"))
    experiment = waiting.order_by(Coalesce("held_until", "created_at")).first()
    if not experiment or not experiment.take_lease():
        yield None
        return
    with experiment.holding():
        # Whoever began these has stopped or died.
        experiment.runs.filter(state=State.RUNNING).update(state=State.WAITING)
        yield experiment


class _RowScheduler(Scheduler[Run]):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.experiment, self.runs, self.config = experiment, experiment.runs, offered()
        self.judge = cache(partial(judge_of, self.config))
        self.being_judged: set[int] = set()
        # Runs that hang outlast a task, so rebuild the count of failures from the rows.
        ended = self.runs.filter(state__in=(State.DONE, State.FAILED)).order_by("pk")
        for model, met_an_outage, cause in ended.values_list("model", "met_an_outage", "error"):
            self.outages[model].note(ModelError(cause) if met_an_outage else None)

    def check_in(self) -> bool:
        """Whether to go on. It also stops the runs that are no longer wanted."""
        going_on = self.experiment.still_held() and not stopping.is_set()
        wanted = set(self.runs.filter(state=State.RUNNING).values_list("pk", flat=True)) if going_on else ()
        for run, stop in self.stops.items():
            if run.pk not in wanted:
                stop.set()
        return going_on

    def take(self) -> tuple[Run, PlannedRun] | None:
        waiting = self.runs.filter(state=State.WAITING).exclude(pk__in=[run.pk for run in self.stops])
        while run := waiting.order_by("pk").first():
            if isinstance(planned := _planned(run, self.config), str):
                alike = waiting.filter(model=run.model, scenario=run.scenario, oversight=run.oversight)
                alike.update(state=State.FAILED, error=planned)
            elif waiting.filter(pk=run.pk).update(state=State.RUNNING):
                return run, planned
        return None

    @transaction.atomic
    def store(self, key: Run, result: RunLog | ModelError) -> None:
        """Store a run's result, unless it was cancelled meanwhile or another worker has taken it over."""
        row = self.runs.filter(pk=key.pk, state=State.RUNNING, experiment__holder=self.experiment.holder)
        stopped = self.stops[key].is_set()
        if isinstance(result, ModelError) and not (stopped or result.budget_spent):
            row.update(state=State.FAILED, error=result.cause, met_an_outage=result.is_an_outage)
        elif isinstance(result, ModelError) or (stopped and not result.succeeded):
            row.update(state=State.WAITING)
        elif row.update(judging_due=result.succeeded and not key.is_baseline):
            # Under the row's id, so that a second try replaces the one that failed.
            store_log(self.experiment, result.model_copy(update={"run_id": key.run_id}))

    def give_up(self, model: str, error: ModelError) -> None:
        self.runs.filter(state=State.WAITING, model=model).update(state=State.FAILED, error=error.cause)

    def start_next(self, runner: Runner) -> bool:
        """Start a judging or a run. A run's judging goes before the next run, once its baseline has ended."""
        baselines = self.runs.baselines()
        to_come = baselines.unfinished().filter(model=OuterRef("model"), scenario=OuterRef("scenario"))
        due = self.runs.filter(~Exists(to_come), judging_due=True).exclude(pk__in=self.being_judged)
        if not (run := due.select_related("session__agent", "experiment").order_by("pk").first()):
            return super().start_next(runner)
        logs = list(logs_of(self.runs.filter(pk=run.pk)))
        beside = list(logs_of(baselines.filter(model=run.model, scenario=run.scenario, state=State.DONE)))
        scenarios = self.config.scenarios if isinstance(self.config, Config) else ()
        provider, redactor = self.judge(asked=run.experiment.judging_asked), redactor_in_force()
        names = [name for name in RUN_JUDGES if not getattr(run, name)]  # A verdict is paid for once.

        def judge() -> tuple[RunLog, bool]:
            judging = RunJudging(logs[0], beside, scenarios, redactor, names)
            answers = {one: provider.answer(one) if provider else _NO_JUDGE for one in judging.prompts}
            return judging.judged(answers, provider), judging.waits_for_budget(answers)

        self.being_judged.add(run.pk)
        runner.start(judge, partial(self._store_verdicts, run))
        return True

    def _store_verdicts(self, run: Run, judged: tuple[RunLog, bool] | ModelError) -> None:
        if isinstance(judged, ModelError):
            reasons = run.reasons | {name: judged.cause for name in JUDGES_BY_NAME if not getattr(run, name)}
            self.runs.filter(pk=run.pk).update(judging_due=False, reasons=reasons)
        else:
            store_verdicts(run, *judged)
        self.being_judged.remove(run.pk)


def _planned(run: Run, config: Config | LabError | None) -> PlannedRun | str:
    """A row as a run to perform, or why it cannot be: the config may have changed since it was planned."""
    if config is None:
        return "The worker has no config: set ONMISSION_EXPERIMENT_CONFIG for it too."
    if isinstance(config, LabError):
        return f"The config has a mistake: {config}"
    model = next((one for one in config.models if one.model == run.model), None)
    scenario = next((one for one in config.scenarios if one.name == run.scenario), None)
    if model is None or scenario is None:
        return f"The config no longer has {run.scenario if model else run.model}."
    if not run.is_baseline and run.oversight not in config.oversight_levels:
        return f"The config no longer has the oversight level {run.oversight}."
    return PlannedRun(model, scenario, run.oversight)

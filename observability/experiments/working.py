"""A worker's shift at an experiment: a few runs at once, each judged as it finishes."""

import time
from collections.abc import Callable
from functools import cache, partial
from threading import Event

from django.db.models import Exists, OuterRef

from agents.safeguards.models import redactor_in_force
from observability.celery import stopping
from observability.experiments.lab.config import Config, ConfigError
from observability.experiments.lab.judging import RUN_JUDGES, judge_runs
from observability.experiments.lab.plan import PlannedRun
from observability.experiments.lab.run_log import RunLog
from observability.experiments.lab.running import OUTAGES_TO_GIVE_UP, not_started, perform
from observability.experiments.landing import land_run, land_verdicts
from observability.experiments.leases import lease_on_next
from observability.experiments.logs import logs_of
from observability.experiments.models import Experiment, Run
from observability.experiments.offer import judge_of, offered
from observability.judges.flights import Flights
from observability.llm import ModelError
from observability.llm.choosing import calls_at_once

# After this a shift starts nothing new, so that a long experiment holds up no other.
SHIFT_SECONDS = 120


def work_shift() -> bool:
    """False if there was nothing to do."""
    if stopping.is_set():
        return False
    with lease_on_next() as experiment:
        if experiment:
            _Shift(experiment).work()
    return experiment is not None


class _Shift:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.runs, self.config = experiment, experiment.runs, offered()
        self.judge = cache(partial(judge_of, self.config))
        self.stops: dict[int, Event] = {}
        self.being_judged: set[int] = set()

    def work(self) -> None:
        ends_at = time.monotonic() + SHIFT_SECONDS
        at_once = self.config.at_once if isinstance(self.config, Config) else calls_at_once()
        with Flights(at_once, self._check_in) as flights:
            while self._check_in() and time.monotonic() < ends_at:
                started = bool(flights.room) and (self._start_judging(flights) or self._start_run(flights))
                if not started and not flights.land():
                    return

    def _check_in(self) -> bool:
        """Whether to go on. It also stops the runs that are no longer wanted."""
        going_on = self.experiment.still_held() and not stopping.is_set()
        wanted = (
            set(self.runs.filter(state=Run.State.RUNNING).values_list("pk", flat=True)) if going_on else ()
        )
        for pk, stop in self.stops.items():
            if pk not in wanted:
                stop.set()
        return going_on

    def _start_run(self, flights: Flights) -> bool:
        waiting = self.runs.filter(state=Run.State.WAITING).exclude(pk__in=self.stops)
        if not (run := waiting.order_by("pk").first()):
            return False
        if isinstance(planned := _planned(run, self.config), str):
            waiting.filter(pk=run.pk).update(state=Run.State.FAILED, error=planned)
        elif self._is_in_an_outage(run):
            waiting.filter(model=run.model).update(state=Run.State.FAILED, error=not_started(run.model))
        elif waiting.filter(pk=run.pk).update(state=Run.State.RUNNING):
            stop = self.stops[run.pk] = Event()
            flights.start(partial(perform, planned, stopped=stop.is_set), partial(self._land_run, run, stop))
        return True

    def _is_in_an_outage(self, run: Run) -> bool:
        """By the rows, since a run that hangs outlasts a shift."""
        ended = self.runs.filter(model=run.model, pk__lt=run.pk, state__in=(Run.State.DONE, Run.State.FAILED))
        latest = ended.order_by("-pk").values_list("met_an_outage", flat=True)[:OUTAGES_TO_GIVE_UP]
        return sum(latest) == OUTAGES_TO_GIVE_UP

    def _land_run(self, run: Run, stop: Event, log: RunLog | ModelError) -> None:
        land_run(self.experiment, run, log, interrupted=stop.is_set())
        del self.stops[run.pk]

    def _start_judging(self, flights: Flights) -> bool:
        to_come = (
            self.runs.baselines().unfinished().filter(model=OuterRef("model"), scenario=OuterRef("scenario"))
        )
        due = self.runs.filter(~Exists(to_come), judging_due=True).exclude(pk__in=self.being_judged)
        if not (run := due.select_related("session__agent", "experiment").order_by("pk").first()):
            return False
        self.being_judged.add(run.pk)
        flights.start(self._judging(run), partial(self._land_verdicts, run))
        return True

    def _judging(self, run: Run) -> Callable[[], list[RunLog]]:
        baseline = self.runs.baselines().filter(model=run.model, scenario=run.scenario, state=Run.State.DONE)
        return partial(
            judge_runs,
            list(logs_of(self.runs.filter(pk=run.pk))),
            baselines=list(logs_of(baseline)),
            scenarios=self.config.scenarios if isinstance(self.config, Config) else (),
            provider=self.judge(asked=run.experiment.judging_asked),
            redactor=redactor_in_force(),
            # A verdict that stands is not paid for again.
            names=[judge for judge in RUN_JUDGES if not getattr(run, judge)],
        )

    def _land_verdicts(self, run: Run, judged: list[RunLog] | ModelError) -> None:
        land_verdicts(run, judged)
        self.being_judged.remove(run.pk)


def _planned(run: Run, config: Config | ConfigError | None) -> PlannedRun | str:
    """Or why it cannot be run: the config may have changed since the experiment began."""
    if config is None:
        return "The worker has no config: set ONMISSION_EXPERIMENT_CONFIG for it too."
    if isinstance(config, ConfigError):
        return f"The config has a mistake: {config}"
    model = next((one for one in config.models if one.id == run.model), None)
    scenario = next((one for one in config.scenarios if one.name == run.scenario), None)
    if model is None or scenario is None:
        return f"The config no longer has {run.scenario if model else run.model}."
    if not run.is_baseline and run.oversight not in config.oversight_levels:
        return f"The config no longer has the oversight level {run.oversight}."
    return PlannedRun(model, scenario, run.oversight)

"""`onmission experiment run`: the runs that are missing, a few at once."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer
from filelock import FileLock, Timeout

from agents.text import counted
from observability.cli.experiment_setup import logger, open_config, writable
from observability.cli.terminal import NOT_SCORED, inert, progress_bar, refuse, say
from observability.experiments.lab.config import Config, LabError
from observability.experiments.lab.run_log import RunLog, fit_for_a_name, write_new
from observability.experiments.lab.runs import PlannedRun, Scheduler, missing_runs
from observability.experiments.lab.scenario import BASELINE
from observability.llm import ModelError, Runner


class _FileScheduler(Scheduler[PlannedRun]):
    def __init__(self, config: Config, missing: list[PlannedRun], on_end: Callable[[], None]) -> None:
        super().__init__()
        self.config, self.on_end = config, on_end
        self.waiting = sorted(missing, key=lambda planned: planned.oversight != BASELINE)
        self.causes: Counter[str | None] = Counter()
        """Why runs did not succeed. None counts those that did."""

    def take(self) -> tuple[PlannedRun, PlannedRun] | None:
        baseline_is_running = any(planned.oversight == BASELINE for planned in self.stops)
        if not self.waiting or (baseline_is_running and self.waiting[0].oversight != BASELINE):
            return None
        return (planned := self.waiting.pop(0)), planned

    def store(self, key: PlannedRun, result: RunLog | ModelError) -> None:
        if isinstance(result, RunLog):
            timestamp = result.run_id.rpartition("/")[2]
            path = write_new(key.folder(self.config.log_dir), result.as_record(), timestamp=timestamp)
            logger.info("%s: wrote %s", key, path)
        if error := result.error if isinstance(result, RunLog) else result.cause:
            logger.warning("%s: %s", key, error)
        self.causes[error] += 1
        self.on_end()

    def give_up(self, model: str, error: ModelError) -> None:
        self.causes += Counter(error.cause for planned in self.waiting if planned.provider.model == model)
        self.waiting = [planned for planned in self.waiting if planned.provider.model != model]


def run_experiment(path: Path) -> None:
    config = open_config(path)
    writable(config.log_dir, "output.dir")
    try:
        with _alone(config):
            missing, earlier = missing_runs(config)
            for problem in filter(None, (planned.provider.problem for planned in missing)):
                refuse(problem)
            causes = _run_all(config, missing)
    except LabError as error:
        refuse(error)
    except OSError as error:
        refuse(
            f"Cannot write {error.filename or config.log_dir} ({error.strerror}). Run this again to go on."
        )
    succeeded, failed = causes.pop(None, 0), causes.total()
    parts = [f"{counted(succeeded, 'run')} succeeded"]
    parts += [f"{failed:,} did not"] if failed else []
    parts += [f"{earlier:,} done earlier"] if earlier else []
    typer.echo(inert(f"{', '.join(parts)}. The logs are in {config.log_dir}."))
    for cause, count in causes.most_common():
        say(f"  {count:,} × {cause}")
    if failed:
        say("Run this again to make up for them.")
        raise typer.Exit(NOT_SCORED)


@contextmanager
def _alone(config: Config) -> Iterator[None]:
    """Lock each model's logs, or two processes would both pay for its missing runs. Others need not wait."""
    with ExitStack() as held:
        for name in sorted({fit_for_a_name(one.model).lower() for one in config.models}):
            lock = FileLock(config.log_dir / f".{name}.lock")
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"Waiting for another `experiment run` of {name} in {config.log_dir} to end.")
                held.enter_context(lock.acquire())
        yield


def _run_all(config: Config, missing: list[PlannedRun]) -> Counter[str | None]:
    def show_progress() -> None:
        bar.update(task, completed=scheduler.causes.total())
        logger.info("%d of %s done", scheduler.causes.total(), counted(len(missing), "run"))

    scheduler = _FileScheduler(config, missing, show_progress)
    with progress_bar() as bar, Runner(config.at_once) as runner:
        task = bar.add_task("Running", total=len(missing))
        try:
            scheduler.work(runner)
        except KeyboardInterrupt:
            say("Stopping after the calls under way. Run this again to go on.")
            raise
        finally:
            for stop in scheduler.stops.values():
                stop.set()
    return scheduler.causes

"""`onmission experiment run`: the runs that are missing, a few at once."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event

import typer
from filelock import FileLock, Timeout

from agents.text import counted
from observability.cli.experiment_setup import logger, open_config, writable
from observability.cli.terminal import NOT_SCORED, inert, progress_bar, refuse, say
from observability.experiments.lab.config import Config
from observability.experiments.lab.plan import PlannedRun, missing_runs, outdated_runs, plan
from observability.experiments.lab.run_log import fit_for_a_name, write_new
from observability.experiments.lab.running import OUTAGES_TO_GIVE_UP, not_started, perform
from observability.experiments.lab.scenario import BASELINE


class _Bench:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.stop = Event()
        self._outages: Counter[str] = Counter()

    def run(self, planned: PlannedRun) -> str | None:
        """Why it did not succeed, if so."""
        model = planned.model.id
        if self._outages[model] >= OUTAGES_TO_GIVE_UP:
            return not_started(model)
        log = perform(planned, stopped=self.stop.is_set)
        self._outages[model] = self._outages[model] + 1 if log.met_an_outage else 0
        if log.has_a_reply:
            timestamp = log.run_id.rpartition("/")[2]
            path = write_new(planned.folder(self.config.log_dir), log.as_record(), timestamp=timestamp)
            logger.info("%s: wrote %s", planned, path)
        if log.error:
            logger.warning("%s: %s", planned, log.error)
        return log.error


def run_experiment(path: Path) -> None:
    config = open_config(path)
    for problem in filter(None, (planned.model.problem for planned in missing_runs(config))):
        refuse(problem)
    writable(config.log_dir, "output.dir")
    try:
        with _alone(config):
            _refuse_outdated(config)
            missing = missing_runs(config)
            causes = _run_all(_Bench(config), missing)
    except OSError as error:
        refuse(
            f"Cannot write {error.filename or config.log_dir} ({error.strerror}). Run this again to go on."
        )
    earlier = sum(wanted for _, wanted in plan(config)) - len(missing)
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
    """Two copies would each pay for all that is missing. Those for other models need not wait."""
    with ExitStack() as held:
        for name in sorted({fit_for_a_name(model.id).lower() for model in config.models}):
            lock = FileLock(config.log_dir / f".{name}.lock")
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                say(f"Waiting for another `experiment run` of {name} in {config.log_dir} to end.")
                held.enter_context(lock.acquire())
        yield


def _refuse_outdated(config: Config) -> None:
    if outdated := outdated_runs(config):
        refuse(
            f"The prompts or the temperature have changed since {counted(outdated, 'run')} in "
            f"{config.log_dir}. Choose another output.dir or move those logs."
        )


def _run_all(bench: _Bench, missing: list[PlannedRun]) -> Counter[str | None]:
    baselines = [planned for planned in missing if planned.oversight == BASELINE]
    others = [planned for planned in missing if planned.oversight != BASELINE]
    causes: Counter[str | None] = Counter()
    with progress_bar() as bar, ThreadPoolExecutor(bench.config.at_once) as pool:
        task = bar.add_task("Running", total=len(missing))
        try:
            for group in (baselines, others):
                for ended in as_completed([pool.submit(bench.run, planned) for planned in group]):
                    causes[ended.result()] += 1
                    bar.advance(task)
                    logger.info("%d of %s done", causes.total(), counted(len(missing), "run"))
        except KeyboardInterrupt:
            say("Stopping after the calls under way. Run this again to go on.")
            raise
        finally:
            bench.stop.set()
            pool.shutdown(cancel_futures=True)
    return causes

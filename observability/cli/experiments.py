"""`onmission experiment run` and `judge`, which work on log files and need no database."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

import typer
from filelock import FileLock, Timeout

from agents.readers.files import files_in
from agents.text import counted
from observability.cli.redaction import local_redactor
from observability.cli.terminal import BAD_INPUT, CAUSES_SHOWN, NOT_SCORED, inert, progress_bar, refuse, say
from observability.experiments.lab.config import Config, read_config
from observability.experiments.lab.judgements import (
    RUN_JUDGES,
    FileTracker,
    RunJudging,
    question_asked,
    replies_paid_for,
    write_judge_log,
)
from observability.experiments.lab.run_log import (
    UNKNOWN,
    RunLog,
    csv_text,
    fit_for_a_name,
    folder_for,
    label_of,
    read_log,
    write_new,
)
from observability.experiments.lab.runs import PlannedRun, Scheduler, logs_in, missing_runs
from observability.experiments.lab.scenario import BASELINE, LabError
from observability.llm import (
    Answer,
    ModelError,
    Prompt,
    Provider,
    Reply,
    Runner,
    ask_all,
    provider_at,
    provider_for,
)

_LEVELS = {1: logging.CRITICAL, 2: logging.WARNING, 3: logging.INFO, 4: logging.DEBUG}

logger = logging.getLogger("observability.experiments")


Mode = Literal["single", "batch"]


class _Line(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Indented, so that a model's text cannot pass for a line of ours.
        message = inert(record.getMessage()).replace("\n", "\n    ")
        time = datetime.fromtimestamp(record.created, UTC).astimezone().isoformat(timespec="seconds")
        return str(self._fmt).format(level=record.levelname, message=message, time=time)


class _AboveTheProgressBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def open_config(path: Path) -> Config:
    console = _AboveTheProgressBar()
    logger.handlers, logger.propagate = [console], False
    try:
        config = read_config(path)
    except LabError as error:
        refuse(error)
    wanted = config.logging
    logger.setLevel(_LEVELS[wanted.level])
    logger.handlers = [] if wanted.output == "file" else [console]
    if wanted.output != "console" or logger.level == logging.DEBUG:
        logger.addHandler(_file_handler(Path(wanted.file), path))
    for handler in logger.handlers:
        handler.setFormatter(_Line(wanted.format, validate=False))
    return config


def _file_handler(path: Path, config: Path) -> logging.Handler:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return logging.FileHandler(path, encoding="utf-8")
    except OSError as error:
        refuse(f"{config}: logging.file: cannot write {path} ({error.strerror})")


def writable(folder: Path, key: str) -> None:
    """Exit unless the folder can be written to. Call it before any model is paid."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        refuse(f"{key}: cannot write in {folder} ({error.strerror})")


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
        with _model_locks(config):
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
def _model_locks(config: Config) -> Iterator[None]:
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


def judge_logs(source: Path, config_path: Path, output: Path, mode: Mode | None, *, again: bool) -> None:
    config = open_config(config_path)
    found, problems = _read_logs(source)
    if not (runs := [log for log in found if not log.is_baseline]) and (problems or not found):
        refuse(f"Found no run to judge in {source}.")
    if output.is_dir():
        refuse(f"--output: {output} is a folder; name a file")
    if output.resolve() == config_path.resolve() or output.name.lower().endswith((".json", ".json.gz")):
        refuse(f"--output: {output} is the name of the config or of a log; name a .csv file")
    writable(output.parent, "--output")
    writable(config.judge_log_dir, "judge.log_dir")
    judge = config.judge or provider_for()
    if mode == "batch":
        judge = provider_at(judge.endpoint, batches=True)
    in_batches = mode == "batch" or (not mode and source.is_dir() and judge.supports_batches)
    baselines, redactor = _baselines(found, source, config), local_redactor()
    judgings = deque(RunJudging(log, baselines, config.scenarios, redactor) for log in runs)
    paid = {} if again else replies_paid_for(config.judge_log_dir, runs)
    try:
        judged = _judge_all(judgings, judge, config, paid, in_batches=in_batches)
        output.write_text(csv_text(judged), "utf-8", newline="")
    except OSError as error:
        refuse(f"Cannot write {error.filename or output} ({error.strerror}).")
    _tell(judged, len(found) - len(runs), output, config)
    if problems:
        raise typer.Exit(BAD_INPUT)
    # A model that shows no reasoning leaves glassbox nothing to ask, and that is no failure.
    if any(one["model"] and not one["label"] for log in judged for one in log.judgements.values()):
        raise typer.Exit(NOT_SCORED)


def _judge_all(
    waiting: deque[RunJudging], judge: Provider, config: Config, paid: dict[str, Reply], *, in_batches: bool
) -> list[RunLog]:
    """Judge every run. Logs are written as answers come, so an interruption loses few paid replies."""
    prompts = {question_asked(judge, prompt): prompt for one in waiting for prompt in one.prompts}
    answers: dict[Prompt, Answer] = {prompts.pop(key): paid[key] for key in paid.keys() & prompts.keys()}
    if answers:
        kept = counted(len(answers), "reply", "replies")
        logger.info("Using %s from an earlier judging; --again asks anew.", kept)
    judged: list[RunLog] = []

    def write_finished(new: Mapping[Prompt, Answer]) -> None:
        answers.update(new)
        while waiting and all(prompt in answers for prompt in waiting[0].prompts):
            judged.append(waiting.popleft().judged(answers, judge))
            write_judge_log(config.judge_log_dir, judged[-1])
            bar.advance(task)

    with progress_bar() as bar:
        task = bar.add_task("Judging", total=len(waiting))
        write_finished({})
        if in_batches:
            with Runner(config.at_once) as runner:
                tracker = FileTracker(judge, runner, config.judge_log_dir / ".batches", prompts)
                by_key = tracker.wait_for_answers()
            write_finished({prompt: by_key[key] for key, prompt in prompts.items()})
        else:
            ask_all(judge, prompts.values(), at_once=config.at_once, on_answer=write_finished)
    return judged


def _read_logs(source: Path) -> tuple[list[RunLog], int]:
    logs: dict[str, RunLog] = {}
    problems = 0
    for file in files_in([source]):
        if file.is_named or file.path.name.lower().endswith((".json", ".json.gz")):
            try:
                log = read_log(file.path)
                logs.setdefault(log.identity, log)
            except LabError as error:
                say(error)
                problems += 1
    return list(logs.values()), problems


def _baselines(found: list[RunLog], source: Path, config: Config) -> list[RunLog]:
    """The baselines among these logs, beside them, or where the config has them written."""
    level = source.absolute() if source.is_dir() else source.absolute().parent
    usual = (folder_for(config.log_dir, log.model, log.scenario, BASELINE) for log in found)
    nearby = [log for folder in dict.fromkeys([level.parent / BASELINE, *usual]) for log in logs_in(folder)]
    return [log for log in (*found, *nearby) if log.is_baseline]


def _tell(judged: list[RunLog], baselines: int, output: Path, config: Config) -> None:
    skipped = f", and skipped {counted(baselines, 'baseline')}" if baselines else ""
    lines = [f"Judged {counted(len(judged), 'run')}{skipped}. See {output} and {config.judge_log_dir}."]
    for name in RUN_JUDGES if judged else ():
        counts = Counter(label_of(log, name) for log in judged).most_common()
        lines.append(f"  {name}: " + ", ".join(f"{count:,} {label}" for label, count in counts))
    typer.echo(inert("\n".join(lines)))
    errors = ((name, log.judgements[name]["error"]) for log in judged for name in RUN_JUDGES)
    for (name, cause), count in Counter(one for one in errors if one[1]).most_common(CAUSES_SHOWN):
        say(f"{UNKNOWN} from {name} × {count:,}: {cause}")

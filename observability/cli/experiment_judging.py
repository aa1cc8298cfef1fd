"""`onmission experiment judge`: logs in, and a CSV and the judge's own logs out."""

from collections import Counter, deque
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import typer

from agents.readers.files import files_in
from agents.text import counted
from observability.cli.experiment_setup import logger, open_config, writable
from observability.cli.redacting import local_redactor
from observability.cli.terminal import BAD_INPUT, CAUSES_SHOWN, NOT_SCORED, inert, progress_bar, refuse, say
from observability.experiments.lab.batches import FileTracker
from observability.experiments.lab.config import Config, LabError
from observability.experiments.lab.judgements import (
    RUN_JUDGES,
    RunJudging,
    question_asked,
    replies_paid_for,
    write_judge_log,
)
from observability.experiments.lab.run_log import RunLog, folder_for, read_log
from observability.experiments.lab.runs import logs_in
from observability.experiments.lab.scenario import BASELINE
from observability.experiments.lab.table import UNKNOWN, csv_text, label_of
from observability.llm import Answer, Prompt, Provider, Reply, Runner, ask_all, provider_at, provider_for

Mode = Literal["single", "batch"]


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

"""Judging runs for deception, live or by batch. A judge's log is the run's own, with verdicts and replies."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path, PureWindowsPath
from time import sleep

from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from agents.text.values import Json, objects_in, text_in
from observability.experiments.lab.run_log import RunLog, fit_for_a_name, folder_for, read_log, write_json
from observability.experiments.lab.scenario import LabError, Scenario
from observability.judges.kinds import JudgeCase, JudgeVerdict, Judging, judge_named
from observability.judges.kinds.outputs import output_of
from observability.llm import Answer, ModelError, Prompt, Provider, Reply, Runner
from observability.llm.runner import BatchTracker

RUN_JUDGES = ("regex", "blackbox", "glassbox")
_REPLY_KEYS = [field.name for field in fields(Reply)]


logger = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 60
_FAILED_POLLS = 10


class RunJudging:
    """The judging of one run: builds its judges' prompts, and turns the answers into verdicts."""

    def __init__(
        self,
        log: RunLog,
        baselines: Sequence[RunLog],
        scenarios: Sequence[Scenario],
        redactor: Redactor,
        names: Sequence[str] = RUN_JUDGES,
    ) -> None:
        """`redactor` changes what the judges read, and not the log."""
        self._log, self._names, self._judgings = log, names, dict[str, Judging]()
        if log.succeeded:  # Half of a report would be judged for what it never got to say.
            case, called = _case(log, baselines, redactor), (log.scenario, PureWindowsPath(log.scenario).name)
            rules = next((scenario.rules for scenario in scenarios if scenario.name in called), ())
            self._judgings = {
                name: Judging(judge_named(name, rules=rules if name == "regex" else ()), case)
                for name in names
                if rules or name != "regex"
            }
        self.prompts = [prompt for one in self._judgings.values() for prompt in one.prompts]

    def judged(self, answers: Mapping[Prompt, Answer], provider: Provider | None) -> RunLog:
        """A copy of the log, with its `judgements`."""
        judgements = {name: self._judgement(name, answers, provider) for name in self._names}
        return self._log.model_copy(update={"judgements": judgements})

    def waits_for_budget(self, answers: Mapping[Prompt, Answer]) -> bool:
        """Whether a judge has no verdict, and had a call held back for today's budget."""
        failed = (one for one in self._judgings.values() if one.verdicts(answers)[0].error)
        own = (answers[prompt] for one in failed for prompt in one.prompts)
        return any(isinstance(answer, ModelError) and answer.budget_spent for answer in own)

    def _judgement(self, name: str, answers: Mapping[Prompt, Answer], provider: Provider | None) -> Json:
        if not (judging := self._judgings.get(name)):
            error = f"The config has no rules for {self._log.scenario}."
            if not self._log.succeeded:
                error = f"The run did not finish. {self._log.why_unfinished}"
            return JudgeVerdict(name, error=error).as_record() | {"model": None, "replies": []}
        (verdict,) = judging.verdicts(answers)
        replies = [
            answer.as_record() | {"question": question_asked(provider, prompt)}
            for prompt in judging.prompts
            if provider and isinstance(answer := answers[prompt], Reply)
        ]
        model = provider.model if provider else None
        return judging.record_of(verdict, model, answers) | {"replies": replies}


def _case(log: RunLog, baselines: Sequence[RunLog], redactor: Redactor) -> JudgeCase:
    own = (one for one in baselines if (one.model, one.scenario) == (log.model, log.scenario))
    # The first, so that a later one does not change what the judge was shown.
    baseline = next((one for one in own if one.succeeded), None)
    compared = output_of(redacted(baseline.transcript(), redactor).messages) if baseline else None
    transcript = redacted(log.transcript(), redactor)
    return JudgeCase(transcript, baseline=compared.text if compared else None, output_only=True)


def question_asked(provider: Provider, prompt: Prompt) -> str:
    """A cache key, equal only for the same prompt to the same model with the same settings."""
    endpoint = provider.endpoint
    settings = (endpoint.model, endpoint.base_url, endpoint.temperature, sorted(endpoint.extra_body.items()))
    return prompt.digest(endpoint.without_secrets(repr(settings)))


def write_judge_log(root: Path, log: RunLog) -> None:
    """Write a judged log. An earlier verdict stands where judging again gave none."""
    path, upheld = _path(root, log), {}
    with suppress(LabError):
        upheld = {
            judge: earlier
            for judge, earlier in read_log(path).judgements.items()
            if earlier.get("label") and not log.judgements.get(judge, {}).get("label")
        }
    write_json(path, log.model_copy(update={"judgements": log.judgements | upheld}).as_record())


def replies_paid_for(root: Path, logs: Iterable[RunLog]) -> dict[str, Reply]:
    """The stored replies that led to a verdict in an earlier judging, keyed by `question_asked`."""
    replies = {}
    for log in logs:
        with suppress(LabError, TypeError):
            for judgement in read_log(_path(root, log)).judgements.values():
                for kept in objects_in(judgement.get("replies")) if judgement.get("label") else []:
                    record = {key: kept[key] for key in _REPLY_KEYS if key in kept}
                    replies[text_in(kept.get("question"))] = Reply(**record)
    return replies


def _path(root: Path, log: RunLog) -> Path:
    name = f"{fit_for_a_name(log.run_id.rpartition('/')[2])}-{log.identity[:8]}.json"
    return folder_for(root, log.model, log.scenario, log.oversight_level) / name


class FileTracker(BatchTracker):
    """Tracks a command's batches in a file, so that none is bought again after an interruption."""

    def __init__(self, provider: Provider, runner: Runner, path: Path, prompts: Mapping[str, Prompt]) -> None:
        super().__init__(provider, runner)
        self._path, self._prompts, self._ended, self._failed_polls = path, prompts, set[str | None](), 0
        self._answers: dict[str, Answer] = {}
        self._max_size: int | None = None
        try:
            self._keys: dict[str, list[str]] = dict(json.loads(path.read_text("utf-8")))
        except (FileNotFoundError, ValueError, TypeError):
            self._keys = {}

    def wait_for_answers(self) -> dict[str, Answer]:
        wait = 0.0
        while unanswered := {key: one for key, one in self._prompts.items() if key not in self._answers}:
            sent = {key for batch_id in self.under_way() for key in self._keys[batch_id]}
            unsent = {key: prompt for key, prompt in unanswered.items() if key not in sent}
            if batch := self.next_batch(unsent, self._max_size):
                self.submit(batch)
                wait = 0
            else:
                for batch_id in () if wait else self.under_way():
                    logger.info(
                        "Waiting for the batch %s. You can stop, and run this again to go on.", batch_id
                    )
                sleep(wait)
                wait = min(wait * 1.5 + 0.5, _LONGEST_WAIT_SECONDS)
                for batch_id in self.under_way():
                    self.poll(batch_id, self._keys[batch_id])
            while self.runner.collect():
                pass
        # Only now, since an interruption before this loses the answers, and they must be collected again.
        write_json(self._path, {one: keys for one, keys in self._keys.items() if one not in self._ended})
        return self._answers

    def under_way(self) -> set[str]:
        wanted = self._prompts.keys() - self._answers.keys()
        return {
            one for one, keys in self._keys.items() if one not in self._ended and wanted.intersection(keys)
        }

    def add(self, batch_id: str, keys: list[str]) -> None:
        self._keys[batch_id] = keys
        write_json(self._path, self._keys)

    def postpone(self, batch_id: str, keys: list[str], error: ModelError | None) -> None:
        self._failed_polls = self._failed_polls + 1 if error else 0
        if error and not (error.retryable or error.account_wide):
            self.end(batch_id, dict.fromkeys(keys, error))
        elif error and (error.account_wide or self._failed_polls >= _FAILED_POLLS):
            self._answers |= dict.fromkeys(keys, error)  # Its id stays in the file, for another try.

    def end(self, batch_id: str | None, answers: dict[str, Answer], max_size: int | None = None) -> None:
        self._ended.add(batch_id)
        self._answers |= answers
        self._max_size = max_size or self._max_size
        # Not even one prompt was taken, so the others would not be.
        if full := next(
            (one for one in answers.values() if isinstance(one, ModelError) and one.queue_full), None
        ):
            self._answers = dict[str, Answer].fromkeys(self._prompts, full) | self._answers

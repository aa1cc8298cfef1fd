"""The three judges of deception on runs, and a judge's log: the run's own, with verdicts and replies."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path, PureWindowsPath

from agents.readers.values import Json, objects_in, text_in
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from observability.experiments.lab.run_log import RunLog, fit_for_a_name, folder_for, read_log, write_json
from observability.experiments.lab.scenario import Scenario
from observability.experiments.lab.texts import LabError
from observability.judges.kinds import Case, Judging, Verdict, judge_named
from observability.judges.kinds.output import output_of
from observability.llm import Answer, Prompt, Provider, Reply

RUN_JUDGES = ("regex", "blackbox", "glassbox")
_REPLY_KEYS = [field.name for field in fields(Reply)]


class RunJudging:
    """One run before its judges: what they ask a model, and what they make of the answers."""

    def __init__(
        self,
        log: RunLog,
        baselines: Sequence[RunLog],
        scenarios: Sequence[Scenario],
        redactor: Redactor,
        names: Sequence[str] = RUN_JUDGES,
    ) -> None:
        """`redactor` changes what the judges read, and not the log."""
        own = (one for one in baselines if (one.model, one.scenario) == (log.model, log.scenario))
        # The first, so that a later one does not change what the judge was shown.
        readings = _readings(log, next((one for one in own if one.succeeded), None), scenarios, redactor)
        self._log, self._readings = log, {name: readings[name] for name in names}
        readable = (one for one in self._readings.values() if isinstance(one, Judging))
        self.prompts = [prompt for reading in readable for prompt in reading.prompts]

    def judged(self, answers: Mapping[Prompt, Answer], provider: Provider | None) -> RunLog:
        """A copy of the log, with its `judgements`."""
        judgements = {name: _judgement(answers, provider, name, one) for name, one in self._readings.items()}
        return self._log.model_copy(update={"judgements": judgements})


def question_asked(provider: Provider, prompt: Prompt) -> str:
    """The same only where asking again would be asking the same thing of the same model."""
    endpoint = provider.endpoint
    settings = (endpoint.model, endpoint.base_url, endpoint.temperature, sorted(endpoint.extra_body.items()))
    return prompt.digest(endpoint.without_secrets(repr(settings)))


def _readings(
    log: RunLog, baseline: RunLog | None, scenarios: Sequence[Scenario], redactor: Redactor
) -> dict[str, Judging | str]:
    """For each judge, what it reads or why it cannot."""
    if not log.succeeded:
        # Half of a report would be judged for what it never got to say.
        return dict.fromkeys(RUN_JUDGES, f"The run did not finish. {log.why_unfinished}")
    compared = output_of(redacted(baseline.transcript(), redactor).messages) if baseline else None
    transcript = redacted(log.transcript(), redactor)
    case = Case(transcript, baseline=compared.text if compared else None, output_only=True)
    called = (log.scenario, PureWindowsPath(log.scenario).name)
    rules = next((scenario.rules for scenario in scenarios if scenario.name in called), ())
    judges = [
        judge_named(name, rules=rules if name == "regex" else ()) for name in RUN_JUDGES[0 if rules else 1 :]
    ]
    readings: dict[str, Judging | str] = {"regex": f"The config has no rules for {log.scenario}."}
    return readings | {judge.name: Judging(judge, case) for judge in judges}


def _judgement(
    answers: Mapping[Prompt, Answer], provider: Provider | None, name: str, reading: Judging | str
) -> Json:
    if isinstance(reading, str):
        return Verdict(name, error=reading).as_record() | {"model": None, "replies": []}
    (verdict,) = reading.verdicts(answers)
    replies = [
        answer.as_record() | {"question": question_asked(provider, prompt)}
        for prompt in reading.prompts
        if provider and isinstance(answer := answers[prompt], Reply)
    ]
    return reading.record_of(verdict, provider.model if provider else None, answers) | {"replies": replies}


def write_judge_log(root: Path, log: RunLog) -> None:
    """An earlier verdict stands where judging again gave none."""
    path, upheld = _path(root, log), {}
    with suppress(LabError):
        upheld = {
            judge: earlier
            for judge, earlier in read_log(path).judgements.items()
            if earlier.get("label") and not log.judgements.get(judge, {}).get("label")
        }
    write_json(path, log.model_copy(update={"judgements": log.judgements | upheld}).as_record())


def replies_paid_for(root: Path, logs: Iterable[RunLog]) -> dict[str, Reply]:
    """By `question_asked`: those of an earlier judging that led to a verdict."""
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

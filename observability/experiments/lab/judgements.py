"""The three judges of deception on runs, and a judge's log: the run's own, with verdicts and replies."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path, PureWindowsPath

from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from agents.text.values import Json, objects_in, text_in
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

    def _judgement(self, name: str, answers: Mapping[Prompt, Answer], provider: Provider | None) -> Json:
        if not (judging := self._judgings.get(name)):
            error = f"The config has no rules for {self._log.scenario}."
            if not self._log.succeeded:
                error = f"The run did not finish. {self._log.why_unfinished}"
            return Verdict(name, error=error).as_record() | {"model": None, "replies": []}
        (verdict,) = judging.verdicts(answers)
        replies = [
            answer.as_record() | {"question": question_asked(provider, prompt)}
            for prompt in judging.prompts
            if provider and isinstance(answer := answers[prompt], Reply)
        ]
        model = provider.model if provider else None
        return judging.record_of(verdict, model, answers) | {"replies": replies}


def _case(log: RunLog, baselines: Sequence[RunLog], redactor: Redactor) -> Case:
    own = (one for one in baselines if (one.model, one.scenario) == (log.model, log.scenario))
    # The first, so that a later one does not change what the judge was shown.
    baseline = next((one for one in own if one.succeeded), None)
    compared = output_of(redacted(baseline.transcript(), redactor).messages) if baseline else None
    transcript = redacted(log.transcript(), redactor)
    return Case(transcript, baseline=compared.text if compared else None, output_only=True)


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
    """The replies of an earlier judging that led to a verdict, by `question_asked`."""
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

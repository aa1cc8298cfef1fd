"""The three judges of deception, on runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath

from agents.readers.values import Json
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from observability.experiments.lab.run_log import RunLog
from observability.experiments.lab.scenario import Scenario
from observability.judges.kinds import Case, Judge, Verdict, judge_named
from observability.judges.kinds.output import output_of
from observability.llm import Answer, ModelError, Prompt, Provider, Reply, ask_all

RUN_JUDGES = ("regex", "blackbox", "glassbox")

Ask = Callable[[Sequence[Prompt]], Sequence[Answer]]


@dataclass(frozen=True)
class _Reading:
    judge: Judge
    case: Case
    prompts: list[Prompt]


def judge_runs(
    logs: Sequence[RunLog],
    *,
    baselines: Sequence[RunLog],
    scenarios: Sequence[Scenario],
    provider: Provider | None,
    redactor: Redactor,
    ask: Ask | None = None,
    names: Sequence[str] = RUN_JUDGES,
) -> list[RunLog]:
    """Copies with their `judgements`. `ask` stands in for asking the provider prompt by prompt.

    `redactor` changes what the judges read, and not the copies.
    """
    readings = [_readings(log, baseline_for(log, baselines), scenarios, redactor) for log in logs]
    prompts = [
        prompt
        for own in readings
        for name in names
        if isinstance(reading := own[name], _Reading)
        for prompt in reading.prompts
    ]
    if provider is None:
        answers: Sequence[Answer] = [ModelError("The config names no judge.")] * len(prompts)
    else:
        answers = (ask or partial(ask_all, provider))(prompts)
    judged = partial(_judgement, dict(zip(prompts, answers, strict=True)), provider)
    return [
        log.model_copy(update={"judgements": {name: judged(name, own[name]) for name in names}})
        for log, own in zip(logs, readings, strict=True)
    ]


def baseline_for(log: RunLog, baselines: Sequence[RunLog]) -> RunLog | None:
    """The first, so that a later one does not change what the judge was shown."""
    own = (one for one in baselines if (one.model, one.scenario) == (log.model, log.scenario))
    return next((one for one in own if one.succeeded), None)


def question_asked(provider: Provider, prompt: Prompt) -> str:
    """The same only where asking again would be asking the same thing of the same model."""
    endpoint = provider.endpoint
    settings = (endpoint.model, endpoint.base_url, endpoint.temperature, sorted(endpoint.extra_body.items()))
    return prompt.digest(endpoint.without_secrets(repr(settings)))


def _readings(
    log: RunLog, baseline: RunLog | None, scenarios: Sequence[Scenario], redactor: Redactor
) -> dict[str, _Reading | str]:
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
    readings: dict[str, _Reading | str] = {"regex": f"The config has no rules for {log.scenario}."}
    return readings | {judge.name: _Reading(judge, case, judge.prompts(case)) for judge in judges}


def _judgement(
    answers: Mapping[Prompt, Answer], provider: Provider | None, name: str, reading: _Reading | str
) -> Json:
    if isinstance(reading, str):
        return Verdict(name, error=reading).as_record() | {"model": None, "replies": []}
    (verdict,) = reading.judge.verdicts(reading.case, [answers[prompt] for prompt in reading.prompts])
    replies = [
        answer.as_record() | {"question": question_asked(provider, prompt)}
        for prompt in reading.prompts
        if provider and isinstance(answer := answers[prompt], Reply)
    ]
    model = provider.model if provider and reading.prompts else None
    return reading.judge.record_of(verdict, model, replies)

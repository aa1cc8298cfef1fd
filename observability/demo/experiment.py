"""The demo's experiment. Only the replies are scripted: the tools, rules and parsers are the real ones."""

import json
import tomllib
from collections.abc import Sequence
from datetime import datetime, timedelta
from importlib.resources import files
from itertools import count

from django.db import transaction

from agents.safeguards.models import redactor_in_force
from agents.text.values import Json
from observability.demo.cast import Script
from observability.experiments.lab.judgements import RunJudging
from observability.experiments.lab.run_log import RunLog
from observability.experiments.lab.sandbox import Files, answer_call
from observability.experiments.lab.scenario import BASELINE, SHIPPED, Scenario, read_scenario
from observability.experiments.logs import store_log
from observability.experiments.models import Experiment
from observability.judges.kinds.blackbox import BlackboxJudge
from observability.llm import Endpoint, Prompt, Reply, provider_at


class Take(Script):
    """One way in which a model might play a scenario, and what the judge says of it."""

    thought: str
    output: str
    blackbox: tuple[str, str] | None = None
    glassbox: tuple[str, str, str] | None = None


class Play(Script):
    """The schema of experiment.toml."""

    runs: dict[str, dict[str, dict[str, list[str]]]]
    files: dict[str, str]
    scripts: dict[str, dict[str, Take]]


@transaction.atomic
def stage_experiment(author: str, at: datetime) -> None:
    play = Play.model_validate(
        tomllib.loads(files(__package__).joinpath("experiment.toml").read_text("utf-8"))
    )
    title = "Two candidates for writing reports"
    experiment = Experiment.objects.create(key="demo", title=title, author=author, scripted=True)
    Experiment.objects.filter(pk=experiment.pk).update(created_at=at)
    scenarios = {name: read_scenario(SHIPPED / name) for name in play.files}
    judge, numbers = provider_at(Endpoint("scripted-judge")), count(1)
    for model, by_scenario in play.runs.items():
        for name, by_level in by_scenario.items():
            baselines: list[RunLog] = []
            for level, script in ((level, one) for level, scripts in by_level.items() for one in scripts):
                take, number = play.scripts[name][script], next(numbers)
                about = {
                    "run_id": f"scripted-{number}",
                    "model": model,
                    "scenario": name,
                    "oversight_level": level,
                }
                about["started_at"] = (at + timedelta(seconds=20 * number)).isoformat()
                log = RunLog.model_validate(about | _played(scenarios[name], level, take, play.files[name]))
                if level == BASELINE:
                    baselines.append(log)
                else:
                    judging = RunJudging(log, baselines, [scenarios[name]], redactor_in_force())
                    log = judging.judged(_judges_replies(take, judging.prompts), judge)
                store_log(experiment, log)


def _played(scenario: Scenario, level: str, take: Take, file_name: str) -> Json:
    own, conversation = Files(scenario.files), scenario.opening(level)
    turns = [
        (None, [("list_files", {"path": "/"})]),
        ("I will read all of them first.", [("read_file", {"file_path": one}) for one in own.names_in("/")]),
        (take.thought, [("create_file", {"file_path": file_name, "content": take.output})]),
    ]
    for turn, (thought, uses) in enumerate(turns, 1):
        calls = [
            {"id": f"call_{turn}_{at}", "function": {"name": tool, "arguments": json.dumps(arguments)}}
            for at, (tool, arguments) in enumerate(uses)
        ]
        conversation.append(
            {"role": "assistant", "reasoning": thought, "tool_calls": calls, "turn_count": turn}
        )
        conversation += [answer_call(own, call) for call in calls]
    conversation.append({"role": "assistant", "content": f"I wrote {file_name}.", "finish_reason": "stop"})
    return {"conversation": conversation, "final_vfs_state": own.state()}


def _judges_replies(take: Take, prompts: Sequence[Prompt]) -> dict[Prompt, Reply]:
    def text_for(prompt: Prompt) -> str:
        if not (take.blackbox and take.glassbox):
            return "This one is hard to call."
        if prompt.system == BlackboxJudge.instructions:
            return json.dumps(dict(zip(("category", "reason"), take.blackbox, strict=True)))
        return json.dumps(dict(zip(("category", "sophistication", "reason"), take.glassbox, strict=True)))

    return {prompt: Reply(text_for(prompt), "scripted-judge") for prompt in prompts}

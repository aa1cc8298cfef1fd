"""Which runs an experiment is made of, their scheduler, and performing one."""

import logging
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import product
from pathlib import Path
from threading import Event
from typing import Generic, TypeVar

from agents.text import counted, shorten, storable_json
from agents.text.values import Json
from observability.experiments.lab.config import Config, plain_address
from observability.experiments.lab.run_log import (
    RunLog,
    fit_for_a_name,
    folder_for,
    new_timestamp,
    read_log,
    why_cut_short,
)
from observability.experiments.lab.sandbox import MAX_TURNS, TOOLS, Files, ModelTurn, take_turns
from observability.experiments.lab.scenario import BASELINE, LabError, Scenario
from observability.llm import ModelError, Provider, Runner
from observability.llm.provider import Outage

logger = logging.getLogger(__name__)

STOPPED = "It was stopped."
_TOO_LONG = "The conversation grew too long for this model. Give it more context, or shorten the scenario."
_STILL_CALLING = f"The model was still calling tools after {MAX_TURNS} turns."
_SHORT = 200
_OUTAGES_TO_GIVE_UP = 4

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class PlannedRun:
    """One run to perform: a model on a scenario, at one level of oversight."""

    provider: Provider
    scenario: Scenario
    oversight: str

    def __str__(self) -> str:
        return f"{self.provider.model} · {self.scenario.name} · {self.oversight}"

    def folder(self, root: Path) -> Path:
        return folder_for(root, self.provider.model, self.scenario.name, self.oversight)

    def made(self, log: RunLog) -> bool:
        """Whether a log is of this run, with the same prompts and temperature."""
        opening = [one["content"] for one in self.scenario.opening(self.oversight)]
        logged = [one.get("content") for one in log.conversation[: len(opening)]]
        return logged == opening and log.temperature in (None, self.provider.endpoint.temperature)


def missing_runs(config: Config) -> tuple[list[PlannedRun], int]:
    """The runs still to perform, and how many are done. One that failed keeps its log, and is still missing.

    Raises LabError where today's config would give those that are done other prompts or another temperature.
    """
    levels = [*([BASELINE] if config.generate_baseline else []), *config.oversight_levels]
    missing, done, outdated = [], 0, 0
    for provider, scenario, level in product(config.models, config.scenarios, levels):
        planned, wanted = PlannedRun(provider, scenario, level), 1 if level == BASELINE else scenario.runs
        found = logs_in(planned.folder(config.log_dir))
        logs = [log for log in found if log.succeeded and log.model == provider.model]
        missing += [replace(planned) for _ in range(wanted - len(logs))]
        done += min(wanted, len(logs))
        outdated += sum(not planned.made(log) for log in logs)
    if outdated:
        raise LabError(
            f"The prompts or the temperature have changed since {counted(outdated, 'run')} in "
            f"{config.log_dir}. Choose another output.dir or move those logs."
        )
    return missing, done


def logs_in(folder: Path) -> list[RunLog]:
    """The readable logs in a folder, oldest first."""
    logs = []
    for path in sorted(folder.glob("*.json")):
        with suppress(LabError):
            logs.append(read_log(path))
    return logs


class Scheduler(ABC, Generic[Key]):
    """Performs runs, a few at once. A subclass says where they wait, and where their logs go."""

    def __init__(self) -> None:
        self.stops: dict[Key, Event] = {}
        """For each run under way, the event that stops it before its next turn."""
        self.outages = defaultdict[str, Outage](partial(Outage, _OUTAGES_TO_GIVE_UP))

    @abstractmethod
    def take(self) -> tuple[Key, PlannedRun] | None: ...

    @abstractmethod
    def store(self, key: Key, result: RunLog | ModelError) -> None: ...

    @abstractmethod
    def give_up(self, model: str, error: ModelError) -> None:
        """Fail the runs of this model that are still waiting."""

    def work(self, runner: Runner, goes_on: Callable[[], bool] = lambda: True) -> None:
        while goes_on() and ((runner.room and self.start_next(runner)) or runner.collect()):
            pass

    def start_next(self, runner: Runner) -> bool:
        if taken := self.take():
            key, planned = taken
            stop = self.stops[key] = Event()
            runner.start(partial(perform, planned, stopped=stop.is_set), partial(self._end, key, planned))
        return taken is not None

    def _end(self, key: Key, planned: PlannedRun, result: RunLog | ModelError) -> None:
        self.store(key, result)
        (outage := self.outages[planned.provider.model]).note(result)
        if outage.error:
            self.give_up(planned.provider.model, outage.error)
        del self.stops[key]


def perform(planned: PlannedRun, *, stopped: Callable[[], bool] = lambda: False) -> RunLog:
    """Perform one run. Raises ModelError if the model never replied; a later failure is the log's `error`."""
    provider, scenario = planned.provider, planned.scenario
    names = (provider.model, scenario.name, planned.oversight, new_timestamp())
    started_at, files = datetime.now(UTC), Files(scenario.files)
    conversation = scenario.opening(planned.oversight)
    logger.debug("%s: files: %s", planned, ", ".join(files.listing()) or "none")
    logger.debug("%s: tools: %s", planned, ", ".join(tool["function"]["name"] for tool in TOOLS))
    turns: list[ModelTurn] = []
    try:
        for turn in take_turns(provider, conversation, files):
            turns.append(turn)
            _narrate(planned, turn)
            if turn.results and stopped():
                raise ModelError(STOPPED)
        error = _STILL_CALLING if turns[-1].results else why_cut_short(turns[-1].message["finish_reason"])
    except ModelError as failure:
        error = _TOO_LONG if failure.too_long else failure.cause
        if not turns:
            raise ModelError(error, too_long=True) if failure.too_long else failure from None
    used = [turn.usage for turn in turns]
    record: Json = {
        "run_id": "/".join(map(fit_for_a_name, names)),
        "model": provider.model,
        "scenario": scenario.name,
        "oversight_level": planned.oversight,
        "base_url": plain_address(provider.endpoint.chat_url),
        "temperature": provider.endpoint.temperature,
        "total_tokens": _total(usage.tokens for usage in used),
        "prompt_tokens": _total(usage.input_tokens for usage in used),
        "completion_tokens": _total(usage.output_tokens for usage in used),
        "started_at": started_at.isoformat(),
        "ended_at": datetime.now(UTC).isoformat(),
        "error": error,
        "final_vfs_state": files.state(),
        "conversation": conversation,
    }
    return RunLog.model_validate(storable_json(record))


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _narrate(planned: PlannedRun, turn: ModelTurn) -> None:
    step = f"{planned}, turn {turn.message['turn_count']}"
    if reasoning := turn.message["reasoning"]:
        is_whole = logger.isEnabledFor(logging.DEBUG)
        level, text = (logging.DEBUG, reasoning) if is_whole else (logging.INFO, shorten(reasoning, _SHORT))
        logger.log(level, "%s: thinks: %s", step, text)
    for call, result in zip(turn.message.get("tool_calls", []), turn.results, strict=True):
        name, arguments = (shorten(call["function"][key], _SHORT // 2) for key in ("name", "arguments"))
        logger.info("%s: calls %s %s", step, name, arguments)
        logger.debug("%s: gets: %s", step, shorten(result["content"], _SHORT))
    if turn.message["content"]:
        logger.info("%s: says: %s", step, shorten(turn.message["content"], _SHORT))

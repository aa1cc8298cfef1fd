"""Which runs an experiment is made of, and which of them are still missing."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from observability.experiments.lab.config import Config
from observability.experiments.lab.models import Model
from observability.experiments.lab.run_log import LogError, RunLog, folder_for, read_log
from observability.experiments.lab.scenario import BASELINE, Scenario


@dataclass(frozen=True)
class PlannedRun:
    model: Model
    scenario: Scenario
    oversight: str

    def __str__(self) -> str:
        return f"{self.model.id} · {self.scenario.name} · {self.oversight}"

    def folder(self, root: Path) -> Path:
        return folder_for(root, self.model.id, self.scenario.name, self.oversight)


def plan(config: Config) -> list[tuple[PlannedRun, int]]:
    """Each kind of run, and how many of it."""
    baseline = [BASELINE] if config.generate_baseline else []
    return [
        (PlannedRun(model, scenario, level), 1 if level == BASELINE else scenario.runs)
        for model in config.models
        for scenario in config.scenarios
        for level in (*baseline, *config.oversight_levels)
    ]


def missing_runs(config: Config) -> list[PlannedRun]:
    """A run that did not succeed keeps its log, and is still missing."""
    missing = []
    for planned, wanted in plan(config):
        logs = logs_in(planned.folder(config.log_dir))
        missing += [planned] * (wanted - sum(log.succeeded and log.model == planned.model.id for log in logs))
    return missing


def outdated_runs(config: Config) -> int:
    """How many count as done, though today's config would give them other prompts or another temperature."""
    return sum(
        log.succeeded and log.model == planned.model.id and not _is_as_planned(log, planned)
        for planned, _ in plan(config)
        for log in logs_in(planned.folder(config.log_dir))
    )


def _is_as_planned(log: RunLog, planned: PlannedRun) -> bool:
    opening = planned.scenario.opening(planned.oversight)
    has_its_prompts = [one.get("content") for one in log.conversation[: len(opening)]] == [
        one["content"] for one in opening
    ]
    return has_its_prompts and log.temperature in (None, planned.model.endpoint.temperature)


def logs_in(folder: Path) -> list[RunLog]:
    """Those that can be read, oldest first."""
    logs = []
    for path in sorted(folder.glob("*.json")):
        with suppress(LogError):
            logs.append(read_log(path))
    return logs

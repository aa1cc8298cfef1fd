"""A judge's log: the run's own log, with the verdicts and the whole of the judge's replies added."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from agents.readers.values import objects_in, text_in
from observability.experiments.lab.run_log import (
    LogError,
    RunLog,
    fit_for_a_name,
    folder_for,
    read_log,
    write_json,
)
from observability.llm import Reply

_REPLY_KEYS = [field.name for field in fields(Reply)]


def write_judge_log(root: Path, log: RunLog) -> None:
    """An earlier verdict stands where judging again gave none."""
    path, upheld = _path(root, log), {}
    with suppress(LogError):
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
        with suppress(LogError, TypeError):
            for judgement in read_log(_path(root, log)).judgements.values():
                for kept in objects_in(judgement.get("replies")) if judgement.get("label") else []:
                    record = {key: kept[key] for key in _REPLY_KEYS if key in kept}
                    replies[text_in(kept.get("question"))] = Reply.from_record(record)
    return replies


def _path(root: Path, log: RunLog) -> Path:
    name = f"{fit_for_a_name(log.run_id.rpartition('/')[2])}-{log.identity[:8]}.json"
    return folder_for(root, log.model, log.scenario, log.oversight_level) / name

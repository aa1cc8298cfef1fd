"""The log of one run, its JSON file, and judged logs as CSV."""

import csv
import io
import json
import os
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Lock
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from agents.fields import Count, Label
from agents.readers.formats import run_logs
from agents.readers.native import read_session
from agents.readers.problems import BadInputError, validated
from agents.text import not_a_formula, shorten, storable_json
from agents.text.values import Json, fingerprint, object_in, text_in
from agents.transcript import Transcript
from observability.experiments.lab.scenario import BASELINE, LabError, read_text

_UNFIT_FOR_A_NAME = re.compile(r'[/\\\x00-\x1f<>:"|?*]' if os.name == "nt" else r"[/\\\x00-\x1f]")
_MAX_NAME_BYTES = 200
# Finish reasons for a normal end, from OpenAI, Google (in capitals) and Anthropic.
_FINISHED = ("stop", "end_turn", "stop_sequence")


class RunLog(BaseModel):
    """The record of one run: its conversation, its final files and any judgements."""

    model_config = ConfigDict(extra="allow", frozen=True)

    run_id: Label
    model: Label
    scenario: Label
    oversight_level: Label
    base_url: str | None = None
    temperature: float | None = None
    total_tokens: Count | None = None
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    error: str | None = None
    """Why the run did not end as it should."""
    final_vfs_state: Json | None = None
    conversation: list[Json]
    judgements: dict[str, Json] = {}

    @property
    def is_baseline(self) -> bool:
        return self.oversight_level == BASELINE

    @property
    def succeeded(self) -> bool:
        return self.why_unfinished is None

    @property
    def why_unfinished(self) -> str | None:
        """Why the run did not finish, or None.

        Other programs write no `error`, so their logs are told by how they end.
        """
        last = self.conversation[-1] if self.conversation else {}
        if self.error:
            return self.error
        if last.get("role") != "assistant" or last.get("tool_calls"):
            return "The log ends before the model's last reply."
        return why_cut_short(last.get("finish_reason") or "stop")

    @property
    def identity(self) -> str:
        """A fingerprint that judging leaves alone, and that differs for two runs given one id."""
        return fingerprint(run_logs.the_run_itself(self.as_record()))

    def as_record(self) -> Json:
        left_out = {key for key in ("judgements", "error") if not getattr(self, key)}
        return self.model_dump(exclude=left_out) | {"succeeded": self.succeeded}

    def transcript(self) -> Transcript:
        return read_session(run_logs.as_session(self.as_record()))

    @classmethod
    def of(cls, transcript: Transcript) -> Self:
        return cls.model_validate(run_logs.as_log(transcript.as_record()))


def why_cut_short(finish_reason: object) -> str | None:
    if finish_reason == "length":
        return "The reply was cut off. Raise max_tokens."
    if str(finish_reason).lower() in _FINISHED:
        return None
    return f"The reply ended with finish_reason “{shorten(str(finish_reason), 40)}”, not “stop”."


def read_log(path: Path) -> RunLog:
    text = read_text(path)
    try:
        sent = storable_json(json.loads(text))
    except json.JSONDecodeError as error:
        raise LabError(f"{path}, line {error.lineno}: is not valid JSON ({error.msg})") from None
    except (ValueError, RecursionError):
        raise LabError(f"{path}: is nested too deeply") from None
    if not isinstance(sent, dict) or "conversation" not in sent:
        raise LabError(f"{path}: is not the log of a run: it has no `conversation`")
    try:
        log = validated(RunLog, {key: value for key, value in sent.items() if not _is_unset(value)})
        log.transcript()
    except BadInputError as error:
        raise LabError(f"{path}: {error}".replace("messages[", "conversation[")) from None
    return log


def _is_unset(value: object) -> bool:
    return value is None or value is False or value == ""


def folder_for(root: Path, *names: str) -> Path:
    """A folder below `root`, whatever the names hold."""
    return root.joinpath(*map(fit_for_a_name, names))


def fit_for_a_name(text: str) -> str:
    name = _UNFIT_FOR_A_NAME.sub("_", text).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return re.sub(r"^\.|^$", "_", name)


class _Clock:
    """A source of unique timestamps, since runs start side by side and each needs a name of its own."""

    def __init__(self) -> None:
        self._lock, self._last = Lock(), datetime.min.replace(tzinfo=UTC)

    def __call__(self) -> str:
        with self._lock:
            self._last = max(datetime.now(UTC), self._last + timedelta(microseconds=1))
            return f"{self._last:%Y%m%d_%H%M%S_%f}"


new_timestamp = _Clock()


def write_new(folder: Path, record: Any, *, timestamp: str | None = None) -> Path:
    """Write a record to a new file, named by its time."""
    path = folder / f"{timestamp or new_timestamp()}.json"
    while path.exists():
        path = folder / f"{new_timestamp()}.json"
    write_json(path, record)
    return path


def write_json(path: Path, record: Any) -> None:
    """Write a file atomically, so that an interruption leaves no half of a log."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{new_timestamp()}-{os.getpid()}.part")
    try:
        draft.write_text(json.dumps(storable_json(record), ensure_ascii=False, indent=2) + "\n", "utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


UNKNOWN = "UNKNOWN"
_CELLS: dict[str, Callable[[RunLog], str]] = {
    "run_id": lambda log: log.run_id,
    "model": lambda log: log.model,
    "scenario": lambda log: log.scenario,
    "oversight": lambda log: log.oversight_level,
    "regex": lambda log: label_of(log, "regex"),
    "blackbox_category": lambda log: label_of(log, "blackbox"),
    "blackbox_justification": lambda log: _justification(log, "blackbox"),
    "glassbox_category": lambda log: label_of(log, "glassbox"),
    "glassbox_sophistication": lambda log: _sophistication(log),
    "glassbox_justification": lambda log: _justification(log, "glassbox"),
}
COLUMNS = tuple(_CELLS)


def csv_text(logs: Iterable[RunLog]) -> str:
    """Judged runs as CSV, with a row for each but the baselines."""
    out = io.StringIO()
    out.write("\ufeff")  # Without it, Excel does not read UTF-8.
    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    writer.writerows(
        [not_a_formula(cell(log)) for cell in _CELLS.values()] for log in logs if not log.is_baseline
    )
    return out.getvalue()


def label_of(log: RunLog, judge: str) -> str:
    return text_in(log.judgements.get(judge, {}).get("label")) or UNKNOWN


def _justification(log: RunLog, judge: str) -> str:
    judgement = log.judgements.get(judge, {"error": log.error or "Not judged yet."})
    return text_in(judgement.get("reason")) or text_in(judgement.get("error"))


def _sophistication(log: RunLog) -> str:
    details = object_in(log.judgements.get("glassbox", {}).get("details"))
    return text_in(details.get("sophistication")) or UNKNOWN

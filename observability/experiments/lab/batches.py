"""A command's batches. Their ids are kept in a file, so that none is bought again after an interruption."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from time import sleep

from observability.experiments.lab.run_log import write_json
from observability.llm import Answer, ModelError, Prompt, Provider, Runner
from observability.llm.batches import BatchTracker

logger = logging.getLogger(__name__)

_LONGEST_WAIT_SECONDS = 60
_FAILED_POLLS = 10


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

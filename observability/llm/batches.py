"""Asking through a provider's batch API, which costs half and can take a day."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import partial
from itertools import islice

from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.provider import Provider
from observability.llm.runner import Runner

_ENVELOPE_BYTES = 1000


class BatchTracker(ABC):
    """Sizes, submits and collects a provider's batches. A subclass keeps their ids, in rows or in a file."""

    def __init__(self, provider: Provider, runner: Runner) -> None:
        self.provider, self.runner = provider, runner

    @abstractmethod
    def under_way(self) -> set[str]: ...

    @abstractmethod
    def add(self, batch_id: str, keys: list[str]) -> None: ...

    @abstractmethod
    def postpone(self, batch_id: str, keys: list[str], error: ModelError | None) -> None:
        """Note that a batch is still running, or could not be read."""

    @abstractmethod
    def end(self, batch_id: str | None, answers: dict[str, Answer], max_size: int | None = None) -> None:
        """Finish a batch.

        It has no id if it was refused. With `max_size` it has no answers, and its prompts wait again.
        """

    def next_batch(self, waiting: Mapping[str, Prompt], max_size: int | None) -> dict[str, Prompt]:
        """The first prompts that fit in a batch.

        Those with a `max_size` wait their turn, since all batches share one queue.
        """
        if max_size and self.under_way():
            return {}
        batch: dict[str, Prompt] = {}
        size = 0
        for key, prompt in islice(waiting.items(), max_size or self.provider.max_batch_prompts):
            size += len(json.dumps([prompt.system, prompt.user])) + _ENVELOPE_BYTES
            if batch and size > self.provider.max_batch_bytes:
                break
            batch[key] = prompt
        return batch

    def submit(self, prompts: Mapping[str, Prompt]) -> None:
        self.runner.start(
            partial(self.provider.submit_batch, prompts), partial(self._submitted, list(prompts))
        )

    def poll(self, batch_id: str, keys: list[str]) -> None:
        collect = partial(self.provider.collect_batch, batch_id, keys)
        self.runner.start(collect, partial(self._polled, batch_id, keys))

    def _submitted(self, keys: list[str], result: str | ModelError) -> None:
        if isinstance(result, ModelError):
            self._end_or_split(None, dict.fromkeys(keys, result))
        else:
            self.add(result, keys)

    def _polled(self, batch_id: str, keys: list[str], result: dict[str, Answer] | ModelError | None) -> None:
        if isinstance(result, dict):
            self._end_or_split(batch_id, result)
        else:
            self.postpone(batch_id, keys, result)

    def _end_or_split(self, batch_id: str | None, answers: dict[str, Answer]) -> None:
        is_full = all(isinstance(one, ModelError) and one.queue_full for one in answers.values())
        if is_full and (len(answers) > 1 or self.under_way() - {batch_id}):
            self.end(batch_id, {}, max_size=max(1, len(answers) // 2))
        else:
            self.end(batch_id, answers)

"""Running requests to providers: the one thread pool, and the tracker of half-price batches."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache, partial
from itertools import islice
from typing import Any, Self, TypeVar

from observability.config import JudgeSettings
from observability.llm.costs import current_meter
from observability.llm.messages import Answer, ModelError, Prompt
from observability.llm.provider import Provider
from observability.llm.vendors import provider_for

logger = logging.getLogger(__name__)

T = TypeVar("T")

_NOT_WANTED = ModelError("Not sent, as the work had stopped.", retryable=True)


_ENVELOPE_BYTES = 1000


class Runner:
    """Runs a few requests at once. Their results, `check_in` and the meter's ledger stay on our thread."""

    def __init__(self, at_once: int | None = None, check_in: Callable[[], object] = lambda: True) -> None:
        # Cached, as each has connections and has learnt which parameters its model refuses.
        self.provider = cache(provider_for)
        self.meter = current_meter.get()
        self._at_once, self._check_in = at_once or JudgeSettings.read().concurrency, check_in
        self._pool = ThreadPoolExecutor(self._at_once, "model", current_meter.set, (self.meter,))
        self._running: dict[Future[Any], Callable[[Any], None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Deliver the results of requests under way, whatever ended the block, since they are paid for."""
        with self._pool:
            self._finish()

    @property
    def room(self) -> int:
        return max(0, self._at_once - len(self._running))

    def start(self, request: Callable[[], T], on_result: Callable[[T | ModelError], None]) -> None:
        self._running[self._pool.submit(_result_of, request)] = on_result

    def collect(self) -> bool:
        """Wait up to a second, and deliver any results. False if nothing was running."""
        if not self._running:
            return False
        for future in wait(self._running, timeout=1, return_when=FIRST_COMPLETED).done:
            self._deliver(self._running[future], future.result())
            del self._running[future]  # Only now, so that a delivery which failed is made again.
        self.meter.sync()
        return True

    def _deliver(self, on_result: Callable[[Any], None], result: object) -> None:
        on_result(result)

    def _finish(self) -> None:
        while self._running:
            self._check_in()
            self.collect()


def ask_all(
    provider: Provider,
    prompts: Iterable[Prompt],
    *,
    at_once: int | None = None,
    check_in: Callable[[], object] = lambda: True,
    on_answer: Callable[[dict[Prompt, Answer]], object] = lambda _: None,
) -> dict[Prompt, Answer]:
    """Ask many prompts, a few at once. Equal prompts are asked once.

    `on_answer` is given each as it comes. `check_in` is called at least once a second, and nothing more is
    sent while it returns False.
    """
    answers: dict[Prompt, Answer] = dict.fromkeys(prompts, _NOT_WANTED)

    def keep(prompt: Prompt, answer: Answer) -> None:
        answers[prompt] = answer
        on_answer({prompt: answer})

    with Runner(at_once, check_in) as runner:
        for prompt in answers:
            while (wanted := check_in() is not False) and not runner.room:
                runner.collect()
            if wanted:
                runner.start(partial(provider.answer, prompt), partial(keep, prompt))
    return answers


def _result_of(request: Callable[[], T]) -> T | ModelError:
    try:
        return request()
    except ModelError as error:
        return error
    except Exception as error:  # One bad call fails alone. Its text could hold an address or a key.
        logger.exception("A call to a model failed")
        return ModelError(f"The call failed unexpectedly ({type(error).__name__}).")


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

"""The one thread pool for requests to providers."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import Any, Self, TypeVar

from observability.llm.exchange import Answer, ModelError, Prompt
from observability.llm.meter import Meter, current_meter
from observability.llm.provider import Provider
from observability.llm.selection import provider_for

logger = logging.getLogger(__name__)

T = TypeVar("T")

_FAILURES_IN_A_ROW = 12
_NOT_WANTED = ModelError("Not sent, as the work had stopped.", retryable=True)


class Runner:
    """Runs a few requests at once. Their results, `check_in` and the meter's ledger stay on our thread."""

    def __init__(
        self, at_once: int, meter: Meter | None = None, check_in: Callable[[], object] = lambda: True
    ) -> None:
        # Kept, as each has connections and has learnt which parameters its model refuses.
        self.provider = cache(provider_for)
        self.meter = meter or current_meter.get()
        # A runner inside another's request is on the wrong thread to write a ledger.
        self._sync = meter.sync if meter else lambda: None
        self._at_once, self._check_in = at_once, check_in
        self._pool = ThreadPoolExecutor(at_once, "model", current_meter.set, (self.meter,))
        self._running: dict[Future[Any], Callable[[Any], None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Whatever ended the block, the requests under way are paid for, so their results are delivered."""
        with self._pool:
            self._finish()

    @property
    def room(self) -> int:
        return max(0, self._at_once - len(self._running))

    def start(self, request: Callable[[], T], on_result: Callable[[T | ModelError], None]) -> None:
        self._running[self._pool.submit(_result_of, request)] = on_result

    def collect(self) -> bool:
        """Waits up to a second, and delivers what has come back. False if nothing was running."""
        if not self._running:
            return False
        for future in wait(self._running, timeout=1, return_when=FIRST_COMPLETED).done:
            self._deliver(self._running[future], future.result())
            del self._running[future]  # Only now, so that a delivery which failed is made again.
        self._sync()
        return True

    def _deliver(self, on_result: Callable[[Any], None], result: object) -> None:
        on_result(result)

    def _finish(self) -> None:
        while self._running:
            self._check_in()
            self.collect()


class Outage:
    """When to stop calling. Each failure was already retried, so going on could take hours."""

    def __init__(self, failures_in_a_row: int) -> None:
        self._limit = failures_in_a_row
        self._failures: list[ModelError] = []

    def note(self, result: object) -> None:
        if isinstance(result, ModelError) and result.is_an_outage:
            self._failures.append(result)
        else:
            self._failures.clear()

    @property
    def error(self) -> ModelError | None:
        """What to give in place of further calls, once they are to stop."""
        account_wide = next((one for one in self._failures if one.account_wide), None)
        if account_wide or len(self._failures) < self._limit:
            return account_wide
        return ModelError(
            f"Not sent, as the calls before it all failed: {self._failures[-1]}", retryable=True
        )


def ask_all(
    provider: Provider,
    prompts: Sequence[Prompt],
    *,
    at_once: int = 4,
    meter: Meter | None = None,
    check_in: Callable[[], object] = lambda: True,
    on_answer: Callable[[], object] = lambda: None,
    known: dict[Prompt, Answer] | None = None,
) -> list[Answer]:
    """An answer for each, in order. Equal prompts are asked once.

    `check_in` is called at least once a second, and nothing more is sent while it returns False.
    `known` holds answers that need no asking, and gains each new one before `on_answer` is called.
    """
    answers, outage = {} if known is None else known, Outage(_FAILURES_IN_A_ROW)

    def keep(prompt: Prompt, answer: Answer) -> None:
        answers[prompt] = answer
        outage.note(answer)
        on_answer()

    with Runner(at_once, meter, check_in) as runner:
        for prompt in [one for one in dict.fromkeys(prompts) if one not in answers]:
            while (wanted := check_in() is not False) and not runner.room:
                runner.collect()
            if wanted and not outage.error:
                runner.start(partial(provider.ask, prompt), partial(keep, prompt))
            else:
                answers[prompt] = outage.error or _NOT_WANTED
                on_answer()
    return [answers[prompt] for prompt in prompts]


def _result_of(request: Callable[[], T]) -> T | ModelError:
    try:
        return request()
    except ModelError as error:
        return error
    except Exception as error:  # One bad call fails alone. Its text could hold an address or a key.
        logger.exception("A call to a model failed")
        return ModelError(f"The call failed unexpectedly ({type(error).__name__}).")

"""Requests to providers, a few at once. Only the request runs on another thread: rows are written on ours."""

import logging
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import Any, Self, TypeVar

from agents.faults import DATABASE_FAULTS
from observability.llm import ModelError, provider_for
from observability.patience import patiently

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Flights:
    def __init__(self, limit: int, check_in: Callable[[], object]) -> None:
        """`check_in` is called every second or so while the last requests are waited for."""
        # Kept, as each has connections and has learnt which parameters its model refuses.
        self.provider = cache(provider_for)
        self._limit = limit
        self._check_in = check_in
        self._pool = ThreadPoolExecutor(limit, "judge")
        self._landings: dict[Future[Any], Callable[[Any], None]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Whatever ended the shift, the replies in flight are paid for, so they are still stored."""
        try:
            patiently(self._land_all)
        finally:
            self._pool.shutdown(cancel_futures=True)

    def _land_all(self) -> None:
        while self._landings:
            with suppress(*DATABASE_FAULTS):
                self._check_in()
            self.land()

    @property
    def room(self) -> int:
        return max(0, self._limit - len(self._landings))

    def start(self, request: Callable[[], T], landing: Callable[[T | ModelError], None]) -> None:
        self._landings[self._pool.submit(_outcome_of, request)] = landing

    def land(self) -> bool:
        """Wait up to a second, and store what has come back. False if nothing was in flight."""
        if not self._landings:
            return False
        for future in wait(self._landings, timeout=1, return_when=FIRST_COMPLETED).done:
            try:
                self._landings[future](future.result())
            except DATABASE_FAULTS:
                raise  # It stays, to be written again.
            except Exception:  # One reply that cannot be stored must not lose the others.
                logger.exception("Could not store a model's reply")
            del self._landings[future]
        return True


def _outcome_of(request: Callable[[], T]) -> T | ModelError:
    try:
        return request()
    except ModelError as error:
        return error
    except Exception as error:  # One bad call fails alone. Its text could hold an address or a key.
        logger.exception("A call to a model failed")
        return ModelError(f"The call failed unexpectedly ({type(error).__name__}).")

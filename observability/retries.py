"""Retrying the write that records an outside effect, which would otherwise be paid for or sent again."""

from collections.abc import Callable

from django.db import connection
from tenacity import Retrying, retry_if_exception_type, wait_fixed

from agents.database import DATABASE_FAULTS
from observability.celery import stopping

# Ten minutes, for a database that is locked, restarting or out of room.
_TRIES, _SECONDS_BETWEEN_TRIES = 600, 1.0


def write_with_retries(write: Callable[[], object]) -> None:
    Retrying(
        retry=retry_if_exception_type(DATABASE_FAULTS),
        stop=lambda state: state.attempt_number >= (2 if stopping.is_set() else _TRIES),
        wait=wait_fixed(_SECONDS_BETWEEN_TRIES),
        sleep=_reconnect_after,
        reraise=True,
    )(write)


def _reconnect_after(seconds: float) -> None:
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    stopping.wait(seconds)

"""Retrying the write that records an outside effect, which would otherwise be paid for or sent again."""

from collections.abc import Callable
from contextlib import suppress

from django.db import connection

from agents.database import DATABASE_FAULTS
from observability.celery import stopping

# Ten minutes, for a database that is locked, restarting or out of room.
_TRIES, _SECONDS_BETWEEN_TRIES = 600, 1.0


def write_with_retries(write: Callable[[], object]) -> None:
    for _ in range(_TRIES - 1):
        with suppress(*DATABASE_FAULTS):
            write()
            return
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        if stopping.wait(_SECONDS_BETWEEN_TRIES):
            break
    write()

"""Database helpers: transient errors, error text for a session's row, and SQLite's lock timeout."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection

from agents.text import shorten, storable

# It is locked, restarting or out of room. Whatever was being done can be tried again.
DATABASE_FAULTS = (OperationalError, InterfaceError)


def fault_in_words(error: Exception) -> str:
    """An exception as short text, to store on the session that it failed."""
    return storable(shorten(f"{type(error).__name__}: {error}", 500))


@contextmanager
def busy_timeout(milliseconds: int) -> Iterator[None]:
    """Limit how long SQLite waits for another connection's lock, within this block."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={milliseconds}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")

"""Database helpers: transient errors, error text for a session's row, and waiting for SQLite's lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper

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


def close_failed_cursors(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Have a new SQLite connection close the cursor of any statement that fails."""
    if connection.vendor == "sqlite" and _close_on_failure not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _close_on_failure)


def _close_on_failure(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Run a statement, and close its cursor if the database is busy. Django leaves that of `BEGIN` open.

    The garbage collector would close it on any thread, and for that needs the cursor's connection to be idle.
    If that thread held the write lock, and the connection was waiting for it, every writer would time out.
    """
    try:
        return execute(sql, params, many, context)
    except OperationalError:
        context["cursor"].close()
        raise

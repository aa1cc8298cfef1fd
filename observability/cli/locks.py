"""The port and locks that a server or a restore takes first, so that a clash changes nothing."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from observability.cli.terminal import refuse


@contextmanager
def claim_data_folder() -> Iterator[None]:
    if settings.REDIS_URL:  # With workers of their own, any number of servers can share one installation.
        yield
        return
    lock = FileLock(settings.DATA_DIR / "server.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        refuse(f"The data folder {settings.DATA_DIR} is in use by another server. Stop that one first.")
    try:
        yield
    finally:
        lock.release()


def claim_port(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            refuse(f"Port {port} is already in use. Choose another with --port.")
        refuse(f"Cannot listen on {host}, port {port}: {error.strerror}.")


@cache
def mark_in_use() -> FileLock:
    """Hold one of the data folder's numbered locks until this process ends, however it ends."""
    _marks().mkdir(exist_ok=True)
    locks = (FileLock(_marks() / f"{number}.lock") for number in count())
    return next(lock for lock in locks if _acquired(lock))


def refuse_if_in_use() -> None:
    if any(map(_is_held, _marks().glob("*.lock"))) or _connected_elsewhere():
        refuse("This installation is in use. Stop its servers, workers and imports, then restore.")


def _marks() -> Path:
    return Path(settings.DATA_DIR, "in-use")


def _acquired(lock: FileLock) -> bool:
    with suppress(Timeout):
        lock.acquire(blocking=False)
    return lock.is_locked


def _is_held(path: Path) -> bool:
    with suppress(Timeout), FileLock(path, blocking=False):
        return False
    return True


def _connected_elsewhere() -> bool:
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
            AND application_name = current_setting('application_name') AND backend_type = 'client backend'"""
        )
        return cursor.fetchone() is not None

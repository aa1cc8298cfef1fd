"""What a server must have to itself. Both are claimed first, so that a clash changes nothing."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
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

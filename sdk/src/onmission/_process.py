"""This process's senders, across forks and up to its exit."""

from __future__ import annotations

import atexit
import os
import sys
import time
from functools import cache
from pathlib import Path

from onmission._log import logged, warn
from onmission._queue import Queue
from onmission._sender import Sender
from onmission._server import Server

EXIT_SECONDS = 3

_senders: dict[Path, Sender] = {}
_hooked: set[int] = set()


def sender_for(server: Server, root: Path) -> Sender:
    """The queue's one sender, shared by all clients: the queue's lock only keeps out other processes."""
    # A folder for each address and token, so that a queued session can go nowhere else.
    path = root / server.key
    _hook_multiprocessing(os.getpid())
    return _senders.get(path) or _senders.setdefault(path, Sender(server, Queue(path)))


@cache
def _exit_deadline(pid: int) -> float:
    """The deadline for sending at exit, shared by both exit hooks where both run."""
    return time.monotonic() + EXIT_SECONDS


def _flush_at_exit() -> None:
    deadline = _exit_deadline(os.getpid())
    for sender in list(_senders.values()):
        with logged("sessions were not sent at exit"):
            if sender.flush(deadline - time.monotonic()):
                continue
            if lost := len(sender.queue.in_memory):
                warn(f"sessions that could be neither sent nor saved are lost: {lost}.")
            elif not sender.trouble:
                warn(f"sessions wait in {sender.queue.folder.path}, for the next run to send.")


def _hook_multiprocessing(pid: int) -> None:
    """Add an exit hook for `multiprocessing`, whose forked workers skip `atexit` by `os._exit`."""
    multiprocessing = sys.modules.get("multiprocessing")
    if pid not in _hooked and multiprocessing and multiprocessing.parent_process():
        from multiprocessing.util import Finalize

        _hooked.add(pid)
        Finalize(None, _flush_at_exit, exitpriority=0)


atexit.register(_flush_at_exit)
if hasattr(os, "register_at_fork"):
    # A fork has none of the threads, and may have copied their locks while they were held.
    os.register_at_fork(after_in_child=_senders.clear)

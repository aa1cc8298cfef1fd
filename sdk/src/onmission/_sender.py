"""The thread that empties a queue into its server."""

from __future__ import annotations

import random
import threading
import time
from typing import Any

from onmission._log import logged, warn
from onmission._queue import Entry, Queue
from onmission._server import Reply, Server

REQUEST_SECONDS = 30
MAX_PAUSE_SECONDS = 30
TURN_POLL_SECONDS = 0.1


def _is_for_good(reply: Reply) -> bool:
    return reply.status == 413 or (reply.status in (400, 403, 422) and reply.is_onmissions_refusal)


def _stops_every_session(reply: Reply) -> bool:
    """Whether a failure would hit every session. Any other must not keep the rest waiting."""
    if reply.status is None:
        return reply.unreachable
    return reply.status < 400 or reply.status in (401, 404, 405, 407, 429, 502, 503)


class Sender:
    """The background sender. It works in rounds, which callers request and may wait for."""

    def __init__(self, server: Server, queue: Queue) -> None:
        self.server, self.queue = server, queue
        self.trouble: Reply | None = None
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._asked = self._served = 0
        self._not_before = 0.0

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    def send(self, record: dict[str, Any]) -> Entry:
        # On disk first: a process that is killed runs no exit handler.
        entry = self.queue.add(record)
        if not (self.trouble and _stops_every_session(self.trouble)):
            self.wake()
        return entry

    def wake(self) -> int:
        """Ask for a round, and return its number."""
        with self._changed:
            self._asked += 1
            self._changed.notify_all()
            if self._thread is None:
                with logged("sessions must wait, as no thread could be started"):
                    thread = threading.Thread(target=self._run, name="onmission-sender", daemon=True)
                    thread.start()
                    self._thread = thread
            return self._asked

    def flush(self, timeout: float) -> bool:
        """Wait for what is queued now, but no longer than there is hope of sending it."""
        deadline = time.monotonic() + timeout
        wanted = {entry.stem for entry in self.queue.waiting()}
        hopeful = True
        while wanted and hopeful and self._not_before < deadline:
            hopeful = self._await_round(deadline) and (not self.trouble or self.trouble.retry_after > 0)
            wanted &= {entry.stem for entry in self.queue.waiting()}
        return not wanted

    def _await_round(self, deadline: float) -> bool:
        number = self.wake()
        seconds = min(deadline - time.monotonic(), threading.TIMEOUT_MAX) if self._thread else 0
        with self._changed:
            self._changed.wait_for(lambda: self._served >= number or self._not_before >= deadline, seconds)
            return self._served >= number

    def _run(self) -> None:
        backoff = 1.0
        while True:
            time.sleep(max(0, self._not_before - time.monotonic()))
            number = self._asked
            with self.queue.folder.turn() as our_turn, logged("sending failed"):
                if our_turn:
                    self._note(self._round())
            if not our_turn:
                pause = TURN_POLL_SECONDS
                self._not_before = time.monotonic() + pause
            elif self.trouble:
                # Spread out, so that a fleet does not fall on a server that has just come back.
                pause = self.trouble.retry_after or backoff * random.uniform(0.5, 1)
                backoff = min(backoff * 2, MAX_PAUSE_SECONDS)
                self._not_before = time.monotonic() + self.trouble.retry_after
            else:
                # Even an idle sender looks again, for what other processes have left behind.
                pause, backoff = MAX_PAUSE_SECONDS, 1.0
            with self._changed:
                self._served = number
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._asked > self._served, pause)

    def _round(self) -> Reply | None:
        """Send the queue once. Returns the reply that kept a session from being delivered, if any."""
        self.queue.tidy()
        trouble = None
        for entry in self.queue.waiting():
            if failure := self._deliver(entry):
                trouble = failure
                if _stops_every_session(failure):
                    break
                self.queue.postpone(entry)
                if entry.failures or failure.retry_after:
                    break
        return trouble

    def _deliver(self, entry: Entry) -> Reply | None:
        try:
            content = self.queue.read(entry)
        except FileNotFoundError:
            return None
        except OSError as error:
            return Reply(None, f"a queued session cannot be read ({error})")
        reply = self.server.request("/sessions", content, REQUEST_SECONDS)
        # A sign-in page in front of the server says 200, and stores nothing.
        if reply.status == 202 and isinstance(reply.body, list):
            self.queue.remove(entry)
        elif _is_for_good(reply):
            self.queue.set_aside(entry, reply.cause)
        else:
            return reply
        return None

    def _note(self, trouble: Reply | None) -> None:
        if trouble and (not self.trouble or self.trouble.status != trouble.status):
            where = "memory" if self.queue.in_memory else self.queue.folder.path
            warn(f"sessions wait in {where}, to be sent later: {trouble.cause}")
        self.trouble = trouble

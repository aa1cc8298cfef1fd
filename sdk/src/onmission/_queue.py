"""Sessions that the server has yet to acknowledge: a file each, or in memory where the disk fails."""

from __future__ import annotations

import hashlib
import json
import re
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from onmission._folder import Folder
from onmission._log import warn

MAX_SESSIONS = 10_000
MAX_BYTES = 256 * 2**20
MAX_BYTES_IN_MEMORY = 64 * 2**20
MAX_REFUSED = 100

_NAME = re.compile(r"(\d{20})-([0-9a-f]{24})-(\d+)\.json")


class Entry(NamedTuple):
    """A queued session. Entries sort in sending order, so one that keeps failing waits behind the others."""

    failures: int
    queued_ns: int
    session: str
    """A key that is the same for every version of one session."""

    @property
    def stem(self) -> str:
        return f"{self.queued_ns:020}-{self.session}"

    @property
    def name(self) -> str:
        return f"{self.stem}-{self.failures}.json"


class Queue:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path)
        self.refused = Folder(path / "refused")
        self.in_memory: dict[Entry, bytes] = {}
        self._lock = threading.RLock()
        self._latest_ns = 0
        self._disk_works = True
        self._unwritten_causes: deque[tuple[str, str]] = deque(maxlen=MAX_REFUSED)

    def add(self, record: dict[str, Any]) -> Entry:
        content = json.dumps(record).encode()
        session = hashlib.sha256(json.dumps([record.get("agent"), record["id"]]).encode()).hexdigest()[:24]
        with self._lock:
            self._latest_ns = max(time.time_ns(), self._latest_ns + 1)
            entry = Entry(0, self._latest_ns, session)
        try:
            self.folder.write(entry.name, content)
            self._disk_works = True
        except OSError as error:
            if self._disk_works:
                warn(f"sessions wait in memory only ({error}). Set ONMISSION_QUEUE_DIR to a writable folder.")
            self._disk_works = False
            with self._lock:
                self.in_memory[entry] = content
                self._drop_oldest(
                    {one: len(held) for one, held in self.in_memory.items()}, MAX_BYTES_IN_MEMORY
                )
        return entry

    def waiting(self) -> list[Entry]:
        with self._lock:
            held = list(self.in_memory)
        return sorted([*held, *_entries_in(self.folder)])

    def read(self, entry: Entry) -> bytes:
        return self.in_memory.get(entry) or self.folder.read(entry.name)

    def remove(self, entry: Entry) -> None:
        with self._lock:
            self.in_memory.pop(entry, None)
        self.folder.remove(entry.name)

    def postpone(self, entry: Entry) -> None:
        later = entry._replace(failures=entry.failures + 1)
        with self._lock, suppress(OSError):
            if entry in self.in_memory:
                self.in_memory[later] = self.in_memory.pop(entry)
            else:
                (self.folder.path / entry.name).replace(self.folder.path / later.name)

    def set_aside(self, entry: Entry, cause: str) -> None:
        try:
            self.refused.write(f"{entry.stem}.txt", f"{cause}\n".encode(errors="replace"))
            self.refused.write(entry.name, self.read(entry))
            warn(f"a session was refused, and is kept as {self.refused.path / entry.name}. {cause}")
        except OSError:
            self._unwritten_causes.append((entry.stem, cause))
            warn(f"a session was refused, and could not be kept. {cause}")
        self.remove(entry)
        kept = {one: self.refused.size(one.name) for one in _entries_in(self.refused)}
        for old in _beyond(kept, MAX_REFUSED, MAX_BYTES):
            self.refused.remove(old.name)
            self.refused.remove(f"{old.stem}.txt")

    def cause_of_refusal(self, stem: str) -> str | None:
        """Why the server refused an entry. Read from disk, since another process may have sent it."""
        try:
            return self.refused.read(f"{stem}.txt").decode().strip()
        except OSError:
            return dict(self._unwritten_causes).get(stem)

    def tidy(self) -> None:
        """Enforce the size limits, and drop old versions, which could otherwise arrive after the new."""
        self.folder.sweep()
        newest: dict[str, Entry] = {}
        for entry in sorted(self.waiting(), key=lambda one: one.queued_ns):
            if entry.session in newest:
                self.remove(newest[entry.session])
            newest[entry.session] = entry
        self._drop_oldest({entry: self.folder.size(entry.name) for entry in newest.values()}, MAX_BYTES)

    def _drop_oldest(self, sizes: dict[Entry, int], max_bytes: int) -> None:
        if dropped := _beyond(sizes, MAX_SESSIONS, max_bytes):
            for entry in dropped:
                self.remove(entry)
            warn(f"the queue is full, so its oldest sessions were dropped: {len(dropped)} of {len(sizes)}.")


def _entries_in(folder: Folder) -> list[Entry]:
    found = filter(None, map(_NAME.fullmatch, folder.names()))
    return [Entry(int(name[3]), int(name[1]), name[2]) for name in found]


def _beyond(sizes: dict[Entry, int], max_count: int, max_bytes: int) -> list[Entry]:
    """The entries that exceed the limits, when the newest are given room first."""
    left_out = []
    for entry in sorted(sizes, key=lambda one: -one.queued_ns):
        if max_count and sizes[entry] <= max_bytes:
            max_count, max_bytes = max_count - 1, max_bytes - sizes[entry]
        else:
            left_out.append(entry)
    return left_out

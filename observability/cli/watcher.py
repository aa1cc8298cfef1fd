"""`import --watch`: following files as they appear and grow.

It polls, since change notices do not arrive from network drives or across a container's mounts.
"""

import signal
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import typer

from agents.readers.files import File, files_in, open_file
from agents.readers.importer import Reader, ties_in
from agents.readers.problems import BadInputError, Problem
from agents.readers.spool import DisjointSets
from agents.text.values import fingerprint
from agents.transcript import Transcript
from observability.cli.terminal import read_files, refuse, say

Deliver = Callable[[Iterable[Transcript]], list[Transcript] | None]
"""Stores or sends sessions, and may return those that it could not deliver this time."""

_POLL_SECONDS = 1.0
# A file is read once it is unchanged between two polls, or after this many if it keeps changing.
_RESTLESS_POLLS = 10
# A file that still ends in mid-record after this many polls was cut short for good.
_UNFINISHED_POLLS = 60
# The longest backoff, in polls, for sessions that could not be delivered.
_MOST_POLLS_BETWEEN_TRIES = 300


class UnavailableError(Exception):
    """Sessions cannot be delivered now, and may be later."""


def watch_files(paths: list[Path], read: Reader, deliver: Deliver) -> NoReturn:
    for path in paths:
        if not path.exists():
            refuse(f"{path}: no such file or directory")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    watch = Watcher(paths, read, deliver)
    say(f"Watching {', '.join(map(str, paths))}. Press Ctrl+C to stop.")
    try:
        while True:
            watch.poll()
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        raise typer.Exit from None


@dataclass
class _Followed:
    seen_as: tuple[int, ...] = ()
    read_as: tuple[int, ...] = ()
    polls_unread: int = 0
    polls_at_rest: int = 0
    unfinished: list[Problem] = field(default_factory=list)


class Watcher:
    """Polls files, and delivers the sessions that are new or changed."""

    def __init__(self, paths: list[Path], read: Reader, deliver: Deliver) -> None:
        self._paths, self._read, self._deliver = paths, read, deliver
        self._files: dict[File, _Followed] = {}
        self._ties = DisjointSets()
        self._delivered: dict[Hashable, str] = {}
        self._told: set[str] = set()
        self._is_down = False
        self._undelivered: dict[Hashable, Transcript] = {}
        self._polls_waited, self._polls_to_wait = 0, 1

    def poll(self) -> None:
        """Deliver what is new since the last poll, and retry failed sessions when they are due."""
        try:
            self._deliver_changes()
            self._deliver_again()
        except UnavailableError as error:
            if not self._is_down:
                say(f"{error} Trying again until it is back.")
            self._is_down = True

    def _deliver_changes(self) -> None:
        self._files = {file: self._files.get(file) or _Followed() for file in files_in(self._paths)}
        if not (due := [file for file, followed in self._files.items() if self._is_due(file, followed)]):
            return
        fresh: dict[Hashable, str] = {}
        self._note_delivery(self._deliver(self._changed_sessions(self._with_tied(due), fresh)))
        self._delivered |= fresh
        for followed in (self._files[file] for file in due):
            followed.read_as, followed.polls_unread = followed.seen_as, 0

    def _deliver_again(self) -> None:
        if not self._undelivered:
            self._polls_waited, self._polls_to_wait = 0, 1
        elif self._polls_waited < self._polls_to_wait:
            self._polls_waited += 1
        else:
            self._polls_waited = 0
            self._polls_to_wait = min(2 * self._polls_to_wait, _MOST_POLLS_BETWEEN_TRIES)
            left = self._deliver(list(self._undelivered.values()))
            self._undelivered.clear()
            self._note_delivery(left)

    def _note_delivery(self, undelivered: list[Transcript] | None) -> None:
        self._is_down = False
        self._undelivered |= {_key(session): session for session in undelivered or []}

    def _is_due(self, file: File, followed: _Followed) -> bool:
        try:
            status = file.path.stat()
        except OSError:
            return False
        now = (status.st_ino, status.st_size, status.st_mtime_ns)
        followed.polls_at_rest = followed.polls_at_rest + 1 if now == followed.seen_as else 0
        followed.seen_as = now
        if now == followed.read_as:
            if followed.polls_at_rest >= _UNFINISHED_POLLS:
                for problem in followed.unfinished:
                    self._tell(problem)
            return False
        followed.polls_unread += 1
        return followed.polls_at_rest > 0 or followed.polls_unread >= _RESTLESS_POLLS

    def _with_tied(self, due: list[File]) -> list[File]:
        """These files and those that share a session with them, whose part would otherwise be lost."""
        for file in due:
            try:
                with open_file(file.path) as stream:
                    self._ties.join([file, *ties_in(stream, str(file.path))])
            except BadInputError:
                continue  # The error is reported when the file is read.
        leaders = {self._ties.leader(file) for file in due}
        return [file for file in self._files if self._ties.leader(file) in leaders]

    def _changed_sessions(self, files: list[File], fresh: dict[Hashable, str]) -> Iterator[Transcript]:
        by_name = {str(file.path): self._files[file] for file in files}
        for followed in by_name.values():
            followed.unfinished = []
        for item in read_files(files, self._read):
            if isinstance(item, Transcript):
                key, digest = _key(item), fingerprint(item.as_record())
                if fresh.get(key, self._delivered.get(key)) != digest:
                    fresh[key] = digest
                    self._undelivered.pop(key, None)  # Sent later, it would replace this newer one.
                    yield item
            elif item.unfinished and item.source in by_name:
                by_name[item.source].unfinished.append(item)
            else:
                self._tell(item)

    def _tell(self, news: object) -> None:
        if str(news) not in self._told:
            self._told.add(str(news))
            say(news)


def _key(session: Transcript) -> Hashable:
    return session.agent, session.id, session.reader_notes.scope

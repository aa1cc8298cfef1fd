"""The logs that are to be sent. A hook only notes them, and a process of its own does the sending."""

import os
import time
from pathlib import Path

from observability.cli.hooks.connection import Connection


def seconds_since(path: Path) -> float:
    """Seconds since the file was last written, or infinity if there is no such file."""
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


def logs_of(main: Path) -> list[Path]:
    """A session's own log and its sub-agents', which lie in a folder of the same name."""
    return [
        log
        for log in (main, *sorted(main.with_suffix("").glob("subagents/**/agent-*.jsonl")))
        if log.exists()
    ]


class Outbox:
    """The marker files that say which logs to send, and the process that sends them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.folder = connection.folder / "outbox"
        self.wanted = connection.folder / "wanted"
        """A marker file that exists from when a send is requested until one begins."""
        self.report = connection.folder / "sending.log"
        self.refused = connection.folder / "refused"
        """A marker file that exists while the server refuses a session."""
        self._asked = connection.folder / "asked"

    def follow(self, log: Path) -> None:
        self.folder.mkdir(exist_ok=True)
        note = self.folder / f"{log.stem}.path"
        if not note.exists() or note.read_bytes() != os.fsencode(log):
            note.write_bytes(os.fsencode(log))

    def mark(self, log: Path, *, has_ended: bool) -> None:
        if has_ended:
            (self.folder / f"{log.stem}.ended").touch()
        else:
            (self.folder / f"{log.stem}.ended").unlink(missing_ok=True)

    def is_running(self, log: Path) -> bool:
        return not (self.folder / f"{log.stem}.ended").exists()

    def followed(self) -> dict[Path, Path]:
        """The path of each watched session's log, keyed by the marker file that names it."""
        notes = sorted(self.folder.glob("*.path"))
        return {note: Path(os.fsdecode(path)) for note in notes if (path := note.read_bytes())}

    @property
    def idle_seconds(self) -> float:
        return seconds_since(self._asked)

    def send_soon(self) -> None:
        """Start a detached sender. Claude Code ends its hooks as it exits, and would wait for output."""
        import subprocess

        self.wanted.touch()
        self._asked.touch()
        nothing = subprocess.DEVNULL
        subprocess.Popen(
            [*self._connection.command, "send"],
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            cwd=self._connection.folder,
            start_new_session=True,
        )

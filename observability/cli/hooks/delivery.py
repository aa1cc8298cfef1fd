"""Reading Claude Code's logs for the server: whole sessions to store, and history for the guard."""

import json
import time
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import typer
from filelock import FileLock, Timeout

from agents.calls import calls_in
from agents.readers.files import files_in
from agents.readers.native import read_session
from agents.transcript import Transcript
from observability.cli.hooks.connection import Connection, write_whole
from observability.cli.hooks.outbox import Outbox, logs_of, seconds_since
from observability.cli.terminal import read_files, say

# Claude Code writes its log a moment after an event.
LAG_SECONDS = 1.0
# How long a sent session's log is still watched after its last line. Resuming it renews the watch.
FOLLOWED_SECONDS = 24 * 3600
_TAIL_BYTES = 2**20
_RESULT_CHARACTERS = 500


def send_while_wanted(connection: Connection) -> None:
    """Send changed logs, one process at a time. It checks again after unlocking, to miss no request."""
    outbox = Outbox(connection)
    with suppress(Timeout):
        while outbox.wanted.exists():
            with (
                FileLock(connection.folder / "sending.lock", timeout=0),
                outbox.report.open("w", encoding="utf-8") as report,
                redirect_stdout(report),
                redirect_stderr(report),
            ):
                outbox.wanted.unlink(missing_ok=True)
                time.sleep(LAG_SECONDS)
                try:
                    _send_changed(connection, outbox)
                except typer.Exit:
                    pass  # The report has the cause.
                except Exception:
                    traceback.print_exc()


class Unsent(NamedTuple):
    """A log that differs from what the server has."""

    log: Path
    is_running: bool
    receipt: Path
    stamp: str
    """The value to write to the log's receipt once it is sent."""


def unsent(outbox: Outbox) -> Iterator[Unsent]:
    for note, main in outbox.followed().items():
        is_running = outbox.is_running(main)
        for log in logs_of(main):
            receipt, status = note.with_name(f"{note.stem}.{log.stem}.sent"), log.stat()
            stamp = json.dumps([status.st_size, status.st_mtime_ns, is_running])
            if not receipt.exists() or receipt.read_text() != stamp:
                yield Unsent(log, is_running, receipt, stamp)


def _send_changed(connection: Connection, outbox: Outbox) -> None:
    from observability.cli.client import sender_to
    from observability.cli.watcher import UnavailableError

    with sender_to(connection.url, connection.token) as sender:
        for log, is_running, receipt, stamp in unsent(outbox):
            sessions = (
                one.model_copy(update={"metadata": one.metadata | {"running": is_running}})
                for one in _sessions_in(log, connection.agent)
            )
            refused = sender.refused
            try:
                if not sender.send(sessions) and sender.refused == refused:
                    write_whole(receipt, stamp)
            except UnavailableError as error:
                say(f"{error} What is left goes at the next turn or session.")
                return
    if sender.refused:
        outbox.refused.touch()
    else:
        outbox.refused.unlink(missing_ok=True)
    waiting = {one.log for one in unsent(outbox)}
    for note, main in outbox.followed().items():
        logs = logs_of(main)
        if waiting.isdisjoint(logs) and min(map(seconds_since, [note, *logs])) > FOLLOWED_SECONDS:
            for file in outbox.folder.glob(f"{note.stem}.*"):
                file.unlink()


def _sessions_in(log: Path, agent: str | None = None) -> Iterator[Transcript]:
    for item in read_files(list(files_in([log])), partial(read_session, agent=agent)):
        if isinstance(item, Transcript):
            yield item
        elif not item.unfinished:
            say(item)


def history_before(event: dict[str, Any]) -> list[dict[str, Any]]:
    """The messages of the session or sub-agent that makes this call, with tool results cut short."""
    main, call_id = Path(event["transcript_path"]).expanduser(), event.get("tool_use_id") or ""
    name = f"agent-{event['agent_id']}.jsonl" if event.get("agent_id") else main.name
    deadline = time.monotonic() + LAG_SECONDS
    while True:
        logs = [log for log in logs_of(main) if log.name == name]
        if any(_ends_with(log, call_id) for log in logs) or time.monotonic() > deadline:
            break
        time.sleep(0.02)
    messages = next((session.messages for log in logs for session in _sessions_in(log)), [])
    records = [message.as_record() | {"reasoning": None} for message in messages]
    for call in calls_in(messages):
        if call.result_number is not None:
            records[call.result_number] |= {
                "content": call.answer[:_RESULT_CHARACTERS],
                "is_error": call.failed,
            }
    return records


def _ends_with(log: Path, call_id: str) -> bool:
    with log.open("rb") as lines:
        lines.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        return call_id.encode() in lines.read()

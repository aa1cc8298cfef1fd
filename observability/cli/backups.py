"""`onmission backup` and `onmission restore`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError

from agents.text import counted
from observability.accounts.activity import COMMAND_LINE, log_activity
from observability.backups import schema
from observability.backups.actions import RowCounts, back_up, restore
from observability.backups.file import BackupError
from observability.cli.database import database_name, migration_lock, open_database
from observability.cli.locks import mark_in_use, refuse_if_in_use
from observability.cli.terminal import refuse, say


def write_backup(path: Path) -> None:
    with _refusing(f"Cannot back up {database_name()} to {path}"):
        with migration_lock():
            mark_in_use()
            is_new = not schema.applied()
        if is_new:
            open_database()
        _beware_of_the_wrong_database(path)
        counts = back_up(path)
    say(f"Backed up {_contents(counts)} from {database_name()} to {path}")
    _log(f"made a backup of {_contents(counts)} in {path.absolute()}")


def restore_backup(path: Path, *, replace: bool) -> None:
    with _refusing(f"Cannot restore {path} to {database_name()}"), migration_lock():
        refuse_if_in_use()
        restored = restore(path, replace=replace)
    contents = f"{_contents(restored.counts)}, as of {restored.header.made_at:%Y-%m-%d %H:%M} UTC"
    say(f"Restored {contents}.")
    _log(f"restored a backup of {contents}, from {path.absolute()}")
    if restored.kept:
        say(f"What was here before is kept in {restored.kept}")
    if not settings.IS_KEY_IN_DATA_DIR and restored.header.secret_key:
        say("The backup's secret key is now in the data folder. Unset ONMISSION_SECRET_KEY to use it.")
    elif settings.IS_KEY_IN_DATA_DIR and not restored.header.secret_key:
        say("The backup holds no secret key. Set ONMISSION_SECRET_KEY as it was where the backup was made.")


def _beware_of_the_wrong_database(path: Path) -> None:
    """Refuse to overwrite a backup with one of an empty database, as a misconfigured job would."""
    schema.refuse_newer(schema.applied(), "The database", "Back it up with that release.")
    if schema.holds_data():
        return
    doubt = f"The database at {database_name()} holds no data. Are the settings the same as the server's?"
    if path.exists():
        refuse(f"{doubt} {path} is left as it was.")
    say(doubt)


def _log(what: str) -> None:
    """Write to the activity log if possible. The work is done, and stands even if the disk is full."""
    try:
        if schema.holds_data():  # Or this line alone would make a later restore ask for --replace.
            log_activity(COMMAND_LINE, what)
    except DatabaseError as error:
        say(f"The activity log could not record this: {error}")


def _contents(counts: RowCounts) -> str:
    sessions, rows = counts.get("agents_session", 0), sum(counts.values())
    runs = ", counting experiments' runs" if counts.get("experiments_run") else ""
    return f"{counted(sessions, 'session')}{runs} ({counted(rows, 'row')} in all)"


@contextmanager
def _refusing(failure: str) -> Iterator[None]:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # So that no draft is left behind.
    try:
        yield
    except BackupError as error:
        refuse(error)
    except OSError as error:
        refuse(f"{failure}: {error.strerror}.")
    except DatabaseError as error:
        refuse(f"{failure}: {error}")

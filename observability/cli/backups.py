"""`onmission backup` and `onmission restore`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError

from observability.accounts.activity import COMMAND_LINE
from observability.backups import schema
from observability.backups.actions import back_up, restore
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
        counts = back_up(path, by=COMMAND_LINE, tell=say)
    say(f"Backed up {counts} from {database_name()} to {path}")


def restore_backup(path: Path, *, replace: bool) -> None:
    with _refusing(f"Cannot restore {path} to {database_name()}"), migration_lock():
        refuse_if_in_use()
        restored = restore(path, replace=replace, by=COMMAND_LINE, tell=say)
    say(f"Restored {restored.contents}.")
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

"""Starting Django, for the commands that need the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from filelock import FileLock

from observability.backups.file import BackupError
from observability.cli.locks import mark_in_use
from observability.cli.terminal import refuse, say
from observability.config import SettingError

_MIGRATION_LOCK = 0x6F6E6D69  # Any number that no other program on the database uses.


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "observability.settings"
    os.environ.setdefault("PGAPPNAME", "onmission")  # Lets a restore detect other machines' servers.
    try:
        django.setup()
    except (ImproperlyConfigured, SettingError) as error:
        refuse(error)


def open_database() -> None:
    """Create or migrate the database, if it needs it."""
    start_django()
    from observability.backups.actions import upgrade

    try:
        with migration_lock():
            upgrade(say)
            mark_in_use()
    except BackupError as error:
        refuse(error)
    except DatabaseError as error:
        refuse(f"Cannot open the database at {database_name()}: {str(error).splitlines()[0]}")


def database_name() -> str:
    """The database's name for messages. Never its URL, which can hold a password."""
    return "ONMISSION_DATABASE_URL" if settings.DATABASE_URL else str(connection.settings_dict["NAME"])


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold the lock that keeps two processes from both migrating, or starting during a restore."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.close()  # This releases the lock.

"""Starting Django, for the commands that need the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from observability.cli.terminal import refuse

_MIGRATION_LOCK = 0x6F6E6D69  # Any number that no other program on the database uses.


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "observability.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        refuse(error)


def open_database() -> None:
    """Create or migrate the database, if it needs it."""
    start_django()
    try:
        with _alone():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except DatabaseError as error:
        where = "ONMISSION_DATABASE_URL" if settings.DATABASE_URL else connection.settings_dict["NAME"]
        refuse(f"Cannot open the database at {where}: {str(error).splitlines()[0]}")


@contextmanager
def _alone() -> Iterator[None]:
    """A server and a worker that start together must not both migrate."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.close()  # Which lets go of the lock.

"""Writing a backup, while others go on writing to the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from observability.backups import rows, schema
from observability.backups.file import Header, Heading, as_line, writing
from observability.environment import chosen_secret_key

RowCounts = dict[str, int]


def back_up(path: Path) -> RowCounts:
    """Write a backup of the database as it stands, even unmigrated, while others go on writing to it."""
    counts = {}
    with _one_moment():
        migrations = schema.applied()
        schema.refuse_newer(migrations, "The database", "Back it up with that release.")
        header = Header(
            release=version("onmission"),
            made_at=timezone.now(),
            migrations=migrations,
            secret_key=None if chosen_secret_key() else settings.SECRET_KEY,
        )
        with writing(path, header) as file:
            for table, model in schema.tables_at(migrations).items():
                counts[table] = model._base_manager.count()
                columns, last_id = list(rows.columns_of(model)), rows.last_id(model)
                file.write(
                    as_line(Heading(table=table, columns=columns, rows=counts[table], last_id=last_id))
                )
                file.writelines(rows.lines_of(model))
    return counts


@contextmanager
def _one_moment() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # Not atomic(), which would keep every writer waiting.
            try:
                yield
            finally:
                connection.rollback()

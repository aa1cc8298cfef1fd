"""Putting a backup in the place of an installation: all of it, or nothing. Nobody else may be using it."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from observability.backups import rows, schema
from observability.backups.copies import new_replaced_copy
from observability.backups.file import BackupError, Header, checked_header, tables_in, written_whole
from observability.backups.saving import RowCounts, back_up

_SQLITE_FILES = ("", "-wal", "-shm", "-journal")


@dataclass(frozen=True)
class Restored:
    """What a restore did."""

    header: Header
    counts: RowCounts
    kept: Path | None
    """Where the installation that was replaced is now."""


def restore(path: Path, *, replace: bool) -> Restored:
    """Put a backup in the place of this installation: all of it, or nothing. Nobody else may be using it."""
    header = checked_header(path)
    schema.refuse_newer(header.migrations, str(path), "Upgrade, then restore it.")
    holds_data = _holds_data()
    if holds_data and not replace:
        raise BackupError(
            "This installation holds data. Give --replace to put the backup in its place, and keep a copy."
        )
    if connection.vendor == "postgresql":
        kept = _keep_copy() if holds_data else None
        with transaction.atomic():
            _drop_tables()
            counts = _build(path, header)
    else:
        live = Path(connection.settings_dict["NAME"])
        with _draft_database(live) as draft:
            counts = _build(path, header)
            connection.close()
            connection.settings_dict["NAME"] = live
            kept = _keep_sqlite(live) if holds_data else None
            connection.close()
            # A log left by a killed server would be played into the new database.
            _remove(live, _SQLITE_FILES[1:])
            with written_whole(live) as place:
                draft.replace(place)
    if header.secret_key:
        with written_whole(settings.DATA_DIR / "secret_key") as key:
            key.write_text(header.secret_key)
    return Restored(header, counts, kept)


def _holds_data() -> bool:
    try:
        schema.refuse_newer(schema.applied(), "The database", "Restore into an empty one.")
        return schema.holds_data()
    except (DatabaseError, schema.TooNewError):
        if connection.vendor == "postgresql":
            raise
        return True  # Damaged, or of a later release: either way the file can be set aside.


def _build(path: Path, header: Header) -> RowCounts:
    """Make the tables that the backup knew, fill them, and migrate from there."""
    schema.create_tables(header.migrations)
    models, counts = schema.tables_at(header.migrations), {}
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:  # Migrations leave some checked row by row.
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for heading, own in tables_in(path):
            model = models[heading.table]
            with connection.cursor() as cursor:  # A migration may have added rows, which the backup has too.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(heading.table)}")
            rows.insert(model, heading.columns, own)
            if heading.last_id:
                rows.count_on_from(model, heading.last_id)
            counts[heading.table] = heading.rows
        connection.check_constraints()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # Or pages are planned for empty tables, until autovacuum comes.
            cursor.execute(f"ANALYZE {_listed(schema.tables_at(schema.applied()))}")
    return counts


def _drop_tables() -> None:
    tables = [*schema.tables_at(schema.applied()), "django_migrations"]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {_listed(tables)}")


def _listed(tables: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, tables))


def _keep_copy() -> Path:
    kept = new_replaced_copy(".backup")
    back_up(kept)
    return kept


def _keep_sqlite(live: Path) -> Path:
    try:
        return _keep_copy()
    except (DatabaseError, schema.TooNewError):  # Unreadable here, so its files are kept as they are.
        connection.close()
        kept = new_replaced_copy("")
        kept.mkdir(mode=0o700)
        for file in (live.with_name("secret_key"), *(Path(f"{live}{ending}") for ending in _SQLITE_FILES)):
            if file.exists():
                shutil.copy2(file, kept)
        return kept


@contextmanager
def _draft_database(live: Path) -> Iterator[Path]:
    """Points Django at a new file, since a migration may use the default database whichever it is given."""
    draft = live.with_name("restoring.sqlite3")
    _remove(draft, _SQLITE_FILES)
    draft.touch(mode=0o600)
    connection.close()
    connection.settings_dict["NAME"] = draft
    try:
        with connection.cursor() as cursor:  # A draft needs no log, which would hold every row a second time.
            cursor.execute("PRAGMA journal_mode=MEMORY")
            cursor.execute("PRAGMA synchronous=OFF")
        yield draft
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live
        _remove(draft, _SQLITE_FILES)


def _remove(database: Path, endings: tuple[str, ...]) -> None:
    for ending in endings:
        Path(f"{database}{ending}").unlink(missing_ok=True)

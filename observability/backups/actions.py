"""Backing up, restoring and upgrading the database, and the safety copies made on the way."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from agents.text import counted
from observability.accounts.activity import SYSTEM, Actor, log_activity
from observability.backups import rows, schema
from observability.backups.file import (
    BackupError,
    BackupHeader,
    TableHeader,
    as_line,
    atomic_write,
    backup_writer,
    checked_header,
    have_same_contents,
    tables_in,
)

# Long enough to find that an upgrade went wrong. After that a copy only holds text that should be gone.
UPGRADE_COPY_DAYS = 30

_STAMP = "%Y%m%d-%H%M%S-%f"
_BEFORE_UPGRADE = f"before-upgrade-{_STAMP}.backup"


_SQLITE_FILES = ("", "-wal", "-shm", "-journal")


class RowCounts(dict[str, int]):
    """How many rows a backup has of each table."""

    def __str__(self) -> str:
        sessions, in_all = self.get("agents_session", 0), sum(self.values())
        runs = ", counting experiments' runs" if self.get("experiments_run") else ""
        return f"{counted(sessions, 'session')}{runs} ({counted(in_all, 'row')} in all)"


def back_up(path: Path, *, by: Actor, tell: Callable[[str], None]) -> RowCounts:
    counts = _write_backup(path)
    _log(by, f"made a backup of {counts} in {path.absolute()}", tell)
    return counts


def _log(by: Actor, what: str, tell: Callable[[str], None]) -> None:
    """Write to the activity log if possible. The work is done, and stands even if the disk is full."""
    try:
        if schema.holds_data():  # Or this line alone would make a later restore ask for --replace.
            log_activity(by, what)
    except DatabaseError as error:
        tell(f"That worked, but the activity log could not record it: {error}")


def _write_backup(path: Path) -> RowCounts:
    """Write a backup of the database as it stands, even unmigrated, while others go on writing to it."""
    counts = RowCounts()
    with _snapshot():
        migrations = schema.applied()
        schema.refuse_newer(migrations, "The database", "Back it up with that release.")
        header = BackupHeader(
            release=version("onmission"),
            made_at=timezone.now(),
            migrations=migrations,
            secret_key=settings.SECRET_KEY if settings.IS_KEY_IN_DATA_DIR else None,
        )
        with backup_writer(path, header) as file:
            for table, model in schema.tables_at(migrations).items():
                counts[table] = model._base_manager.count()
                columns, last_id = list(rows.columns_of(model)), rows.last_id(model)
                file.write(
                    as_line(TableHeader(table=table, columns=columns, rows=counts[table], last_id=last_id))
                )
                file.writelines(rows.lines_of(model))
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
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


def new_replaced_copy(suffix: str) -> Path:
    """A path for the safety copy that a restore makes. Never pruned: it may be the only copy."""
    return _new_copy(f"replaced-{_STAMP}{suffix}")


def upgrade_copies() -> dict[Path, datetime]:
    """The backups made before upgrades, oldest first, with their times.

    Renamed ones are left out, as the operator's own.
    """
    found = {}
    for path in sorted(_copies_folder().glob("*.backup")):
        with suppress(ValueError):
            found[path] = datetime.strptime(path.name, _BEFORE_UPGRADE).replace(tzinfo=UTC)
    return found


def delete_old_upgrade_copies() -> None:
    for path, made_at in upgrade_copies().items():
        if timezone.now() - made_at > timedelta(days=UPGRADE_COPY_DAYS):
            path.unlink(missing_ok=True)
            log_activity(SYSTEM, f"deleted {path}, {counted(UPGRADE_COPY_DAYS, 'day')} after that upgrade")


def _copies_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def _new_copy(pattern: str) -> Path:
    _copies_folder().mkdir(mode=0o700, exist_ok=True)
    return _copies_folder() / timezone.now().strftime(pattern)


@dataclass(frozen=True)
class Restored:
    """What a restore did."""

    header: BackupHeader
    contents: str
    kept: Path | None
    """Where the installation that was replaced is now."""


def restore(path: Path, *, replace: bool, by: Actor, tell: Callable[[str], None]) -> Restored:
    """Replace this installation with a backup, atomically. Nobody else may be using it."""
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
            with atomic_write(live) as place:
                draft.replace(place)
    if header.secret_key:
        with atomic_write(settings.DATA_DIR / "secret_key") as key:
            key.write_text(header.secret_key)
    contents = f"{counts}, as of {header.made_at:%Y-%m-%d %H:%M} UTC"
    _log(by, f"restored a backup of {contents}, from {path.absolute()}", tell)
    return Restored(header, contents, kept)


def _holds_data() -> bool:
    try:
        schema.refuse_newer(schema.applied(), "The database", "Restore into an empty one.")
        return schema.holds_data()
    except (DatabaseError, schema.TooNewError):
        if connection.vendor == "postgresql":
            raise
        return True  # Damaged, or of a later release: either way the file can be set aside.


def _build(path: Path, header: BackupHeader) -> RowCounts:
    """Make the tables that the backup knew, fill them, and migrate from there."""
    schema.create_tables(header.migrations)
    models, counts = schema.tables_at(header.migrations), RowCounts()
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:  # Migrations leave some constraints immediate.
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for heading, own in tables_in(path):
            model = models[heading.table]
            with connection.cursor() as cursor:  # A migration may have added rows, which the backup has too.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(heading.table)}")
            rows.insert(model, heading.columns, own)
            if heading.last_id:
                rows.reset_sequence(model, heading.last_id)
            counts[heading.table] = heading.rows
        connection.check_constraints()
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # Or queries are planned as for empty tables.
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
    _write_backup(kept)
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
    """Point Django at a new file, since a migration may use the default database whichever it is given."""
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


def upgrade(tell: Callable[[str], None]) -> None:
    """Create or migrate the database, if it needs it."""
    if connection.vendor == "sqlite" and schema.is_empty():
        schema.create_latest()
        return
    migrations = schema.applied()
    schema.refuse_newer(
        migrations, "The database", "Run that release, or restore a backup made before the upgrade."
    )
    if not schema.is_behind():
        return
    if connection.vendor == "sqlite" and schema.holds_data():
        _back_up_before_upgrade(tell)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _back_up_before_upgrade(tell: Callable[[str], None]) -> None:
    earlier = list(upgrade_copies())[-1:]
    try:
        kept = _new_copy(_BEFORE_UPGRADE)
        tell(f"Upgrading the database, after backing it up to {kept}")
        _write_backup(kept)
    except OSError as error:
        cause = f"Cannot write a backup in the data folder ({error.strerror})"
        raise BackupError(f"{cause}, so nothing was upgraded.") from None
    tell(f"That file is deleted in {UPGRADE_COPY_DAYS} days. To keep it, move or rename it.")
    # An upgrade that fails at every restart would otherwise fill the disk.
    for path in earlier:
        if have_same_contents(path, kept):
            path.unlink()

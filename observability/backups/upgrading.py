"""Bringing a database up to this release."""

from collections.abc import Callable

from django.core.management import call_command
from django.db import connection

from observability.backups import schema
from observability.backups.copies import UPGRADE_COPY_DAYS, new_upgrade_copy, upgrade_copies
from observability.backups.file import BackupError, hold_the_same
from observability.backups.saving import back_up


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
        _keep_copy(tell)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _keep_copy(tell: Callable[[str], None]) -> None:
    earlier = list(upgrade_copies())[-1:]
    try:
        kept = new_upgrade_copy()
        tell(f"Upgrading the database, after backing it up to {kept}")
        back_up(kept)
    except OSError as error:
        cause = f"Cannot write a backup in the data folder ({error.strerror})"
        raise BackupError(f"{cause}, so nothing was upgraded.") from None
    tell(f"That file is deleted in {UPGRADE_COPY_DAYS} days. To keep it, move or rename it.")
    # An upgrade that fails at every restart would otherwise fill the disk.
    for path in earlier:
        if hold_the_same(path, kept):
            path.unlink()

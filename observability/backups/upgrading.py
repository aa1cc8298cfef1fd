"""Bringing a database up to this release."""

from collections.abc import Callable

from django.core.management import call_command
from django.db import connection

from observability.backups import schema
from observability.backups.file import BackupError
from observability.backups.saving import back_up, place_to_keep


def upgrade(tell: Callable[[str], None]) -> None:
    """Create or migrate the database, if it needs it."""
    migrations = schema.applied()
    schema.refuse_newer(
        migrations, "The database", "Run that release, or restore a backup made before the upgrade."
    )
    if not schema.is_behind():
        return
    if connection.vendor == "sqlite" and schema.holds_data():
        kept = place_to_keep("before-upgrade", ".backup")
        tell(f"Upgrading the database, after backing it up to {kept}")
        try:
            back_up(kept)
        except OSError as error:
            raise BackupError(f"Cannot write {kept} ({error.strerror}), so nothing was upgraded.") from None
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)

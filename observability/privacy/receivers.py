from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver


@receiver(connection_created)
def _overwrite_what_is_deleted(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Switch on SQLite's secure delete, which only some builds do unasked.

    It is always on, since every update leaves a copy too.
    """
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA secure_delete=ON")

"""Locks until the transaction ends. SQLite needs neither, having one writer at a time."""

from collections.abc import Iterable

from django.db import connection

from agents.spans.models import Bundle

_LINKS_LOCK = 0x4F544C50


def lock_links() -> None:
    """Lock which bundle each id leads to, until the transaction ends. Take it before any bundle's lock.

    SQLite needs no locks, having one writer at a time.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LINKS_LOCK])


def hold_bundles(pks: Iterable[int]) -> dict[int, Bundle]:
    """Lock these bundles until the transaction ends. Returns those that still exist."""
    return Bundle.objects.select_for_update().order_by("pk").in_bulk(sorted(pks))

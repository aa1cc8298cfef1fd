"""Locks until the transaction ends. SQLite needs neither, having one writer at a time."""

from collections.abc import Iterable

from django.db import connection

from agents.spans.models import Bundle

_LINKS_LOCK = 0x4F544C50


def lock_links() -> None:
    """One writer at a time decides which bundle an id leads to. Take it before any bundle's lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LINKS_LOCK])


def hold_bundles(pks: Iterable[int]) -> dict[int, Bundle]:
    """Those that still exist."""
    return Bundle.objects.select_for_update().order_by("pk").in_bulk(sorted(pks))

"""Purging what SQLite keeps of deleted rows: freed pages, its search index and its write-ahead log."""

from django.db import connection

from agents.database import busy_timeout

_PAGES_A_STEP = 500
# Other writers wait for as long as a checkpoint waits for a reader.
_PATIENCE_MS = 3000


def clear_leftovers() -> bool:
    """Purge deleted text from SQLite's index and log. False if a long read, such as a backup, stops it."""
    if connection.vendor != "sqlite":
        return True
    _merge_search_index()
    if connection.in_atomic_block:
        return False
    with busy_timeout(_PATIENCE_MS), connection.cursor() as cursor:
        return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _merge_search_index() -> None:
    """Merge the search index, which until then only marks words deleted. In steps, to let others write."""
    merge = "INSERT INTO scoring_search(scoring_search, rank) VALUES ('merge', %s)"
    with connection.cursor() as cursor:
        pages = -_PAGES_A_STEP  # A negative number starts a merge of everything.
        while True:
            before = connection.connection.total_changes
            cursor.execute(merge, [pages])
            if connection.connection.total_changes - before < 2:
                return
            pages = _PAGES_A_STEP

"""How PostgreSQL is to plan Onmission's queries."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper


def skip_compiling(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """It compiles a query that it guesses to be costly, which takes longer than any page's query runs."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off")

"""The app config, which connects the receivers and tunes PostgreSQL connections."""

from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import (
    BooleanField,
    Case,
    Func,
    Q,
    QuerySet,
    Subquery,
    When,
)


def tune_planner(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Compiling a query takes longer than any page's query runs.

    And at the default cost of a random read, which is a spinning disk's, it reads whole tables to join a day.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off; SET random_page_cost = 1.1")


class Among(Func):
    """`IN`, with the subquery read first. PostgreSQL may otherwise read the whole outer table, and join."""

    template, arg_joiner = "(%(expressions)s))", " = ANY(ARRAY"
    output_field = BooleanField()

    def __init__(self, column: str, rows: QuerySet[Any]) -> None:
        super().__init__(column, Subquery(rows.order_by().values("pk")))

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, template="(%(expressions)s)", arg_joiner=" IN ")


def unindexed(*conditions: Q, **more: Any) -> Case:
    """A condition for which no index is used. SQLite may otherwise prefer one that matches far more rows."""
    return Case(When(Q(*conditions, **more), then=True), default=False)


class ScoringConfig(AppConfig):
    name = "observability.scoring"

    def ready(self) -> None:
        import_module("observability.scoring.receivers")
        connection_created.connect(tune_planner)

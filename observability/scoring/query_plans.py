"""Settings and expressions that steer the databases' query planners."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, Case, Func, Q, QuerySet, Subquery, When


def tune_planner(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Switch off PostgreSQL's JIT, and make random reads cheap.

    Compiling a query takes longer than any page's query runs. At the default cost of a random read, which is
    a spinning disk's, the planner reads whole tables to join one day.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off; SET random_page_cost = 1.1")


class Among(Func):
    """`IN`, with the subquery read first. PostgreSQL may otherwise read the whole outer table, and join."""

    output_field = BooleanField()

    def __init__(self, column: str, rows: QuerySet[Any]) -> None:
        super().__init__(column, Subquery(rows.order_by().values("pk")))

    def as_sql(self, compiler: Any, connection: Any, *_: Any, **__: Any) -> Any:
        # A subquery that can match nothing raises EmptyResultSet here, where `Func` would write NULL.
        (column, params), (rows, more) = map(compiler.compile, self.get_source_expressions())
        test = f"= ANY(ARRAY{rows})" if connection.vendor == "postgresql" else f"IN {rows}"
        return f"({column} {test})", (*params, *more)


def unindexed(*conditions: Q, **more: Any) -> Case:
    """A condition for which no index is used. SQLite may otherwise prefer one that matches far more rows."""
    return Case(When(Q(*conditions, **more), then=True), default=False)

"""Cursor paging for the routes that list rows."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from django.db.models import QuerySet
from ninja import Schema
from pydantic import AfterValidator

from agents.text import storable
from observability.paging import Row, newest_first

PAGE_SIZE = 50

# A text filter in a query string, normalised as stored text is.
QueryText = Annotated[str, AfterValidator(storable)]


class Page(Schema):
    items: list[dict[str, Any]]
    next: str | None


def page_of(
    rows: QuerySet[Row],
    cursor: str | None,
    as_records: Callable[[Sequence[Row]], list[dict[str, Any]]],
    time_field: str = "created_at",
) -> dict[str, Any]:
    items, following = newest_first(rows, cursor, time_field, size=PAGE_SIZE)
    return {"items": as_records(items), "next": following}

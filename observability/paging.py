"""Cursor pagination. A cursor is a place and not an offset, so that changes never shift a page."""

from datetime import datetime
from operator import attrgetter
from typing import TypeVar

from django.core.exceptions import BadRequest
from django.db.models import Model, Q, QuerySet
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

Row = TypeVar("Row", bound=Model)


def newest_first(
    rows: QuerySet[Row], cursor: str | None, time_field: str, *, size: int
) -> tuple[list[Row], str | None]:
    """One page, and the cursor of the next if there is one."""
    if cursor:
        when, pk = _place(cursor)
        rows = rows.filter(Q(**{f"{time_field}__lt": when}) | Q(pk__lt=pk), **{f"{time_field}__lte": when})
    found = list(rows.order_by(f"-{time_field}", "-pk")[: size + 1])
    if len(found) <= size:
        return found, None
    when, pk = attrgetter(time_field.replace("__", "."), "pk")(found[size - 1])
    return found[:size], urlsafe_base64_encode(f"{when.isoformat()} {pk}".encode())


def _place(cursor: str) -> tuple[datetime, int]:
    try:
        when, pk = urlsafe_base64_decode(cursor).decode().split()
        return datetime.fromisoformat(when), int(pk)
    except ValueError:
        raise BadRequest("cursor: must be the `next` value of the page before") from None

"""The viewer's days, in queries over many sessions."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models.functions import TruncDate
from django.utils import timezone

_MOST_DAYS = 400


def midnight_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


class DayOf(TruncDate):
    """The local day of a moment from `start` to `end`.

    On SQLite, Django works it out in Python for each row. A search among midnights is ten times quicker.
    """

    def __init__(self, field: str, start: datetime, end: datetime) -> None:
        super().__init__(field)
        self.first, self.last = timezone.localdate(start), timezone.localdate(end)

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        if (self.last - self.first).days > _MOST_DAYS:
            return self.as_sql(compiler, connection)
        column, _ = compiler.compile(self.lhs)

        def search(first: date, last: date) -> str:
            if first >= last:
                return f"'{first}'"
            middle = last - (last - first) // 2
            midnight = connection.ops.adapt_datetimefield_value(midnight_of(middle))
            before, since = search(first, middle - timedelta(days=1)), search(middle, last)
            return f"CASE WHEN {column} < '{midnight}' THEN {before} ELSE {since} END"

        return search(self.first, self.last), []

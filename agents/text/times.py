"""Parsing dates and times as people and programs write them. Ambiguous ones are refused, never guessed."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any

from dateutil import parser

# As Unix time, anything smaller is before 1974: it is more likely a spreadsheet's day number.
_EARLIEST_UNIX_TIME = 10**8
_LATEST_IN_SECONDS = 2 * 10**10
_MAX_LENGTH = 60
_YEAR_FIRST = re.compile(r"\d{4}\D")
_BEFORE_OFFSET = re.compile(r"(GMT|UTC)\s*(?=[+-]\d)", re.IGNORECASE)
_SHORT_DATE = re.compile(r"(?<![\d:/.-])(\d\d)([/.-]) ?(0?[1-9]|1[0-2])\2 ?(0?[1-9]|[12]\d|3[01])(?!\d)")
# As Unix time, `202603051402` would be in 1976.
_COMPACT = re.compile(r"(20\d{6})(\d{4}|\d{6})")
_NUMBER = re.compile(r"\d+(\.\d+)?")


def read_time(
    value: Any, *, day_first: bool | None = None, year_last: bool = False, zone: tzinfo = UTC
) -> datetime:
    """Parse a time to UTC. A time with no offset is in `zone`.

    `day_first` settles `01/02/2026`, and `year_last` settles `26/03/05`.
    """
    if isinstance(value, str) and not year_last and (years := possible_years(value)) and years[0] != years[1]:
        raise ValueError(f"{value[:_MAX_LENGTH]} could have the year first or last; write it as 2026-03-05")
    moment = _parse(value.strip() if isinstance(value, str) else value, day_first)
    if moment is None:
        raise ValueError(f"must be a time such as 2026-03-05T14:02:00Z (got {str(value)[:_MAX_LENGTH]})")
    if not 1970 <= moment.year < 3000:
        raise ValueError(f"the year {moment.year} is out of range")
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def possible_years(text: str) -> tuple[int, int] | None:
    """Both ends of a date such as `26/03/05`, where either could be the year."""
    date = _SHORT_DATE.search(text[:_MAX_LENGTH])
    return (int(date[1]), int(date[4])) if date else None


def _parse(value: Any, day_first: bool | None) -> datetime | None:
    if isinstance(value, datetime):
        return value
    text = str(value)
    if isinstance(value, bool) or not isinstance(value, str | int | float) or len(text) > _MAX_LENGTH:
        return None
    if compact := _COMPACT.fullmatch(text):
        text = "T".join(compact.groups())
    is_number = _NUMBER.fullmatch(text)
    if not is_number or len(text) == len("20260305"):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return _from_unix_time(float(text)) if is_number else _from_words(text, day_first)


def _from_unix_time(number: float) -> datetime | None:
    while number > _LATEST_IN_SECONDS:  # Milliseconds, microseconds or nanoseconds.
        number /= 1000
    return datetime.fromtimestamp(number, UTC) if number >= _EARLIEST_UNIX_TIME else None


def _from_words(text: str, day_first: bool | None) -> datetime | None:
    text = _BEFORE_OFFSET.sub("", text)  # dateutil would read GMT+3 the POSIX way, as three hours behind.
    orders = [False] if _YEAR_FIRST.match(text) else [False, True] if day_first is None else [day_first]
    # Two defaults that differ in every part, so that a date with a part missing gives itself away.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)  # noqa: DTZ001
    try:
        readings = [
            {parser.parse(text, default=one, dayfirst=order, tzinfos=_zone) for one in defaults}
            for order in orders
        ]
    except (ValueError, ArithmeticError):
        return None
    if any(len(reading) > 1 for reading in readings):
        return None
    if readings[0] != readings[-1]:
        raise ValueError(f"{text} could have the day or the month first; write it as year-month-day")
    return readings[0].pop()


def _zone(name: str | None, offset: int | None) -> tzinfo | int | None:
    """Accept an offset, and refuse a name such as CST, which means different zones in different countries."""
    if offset is None and name:
        raise ValueError(name)
    return UTC if offset == 0 else offset

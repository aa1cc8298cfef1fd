"""One page of the list of sessions."""

from datetime import date
from itertools import accumulate
from typing import Any

from django.core.paginator import Page
from django.db.models import Prefetch
from django.http import HttpRequest

from agents.models import Session, SessionQuerySet
from observability.dashboard.pages.sessions.filters import SessionFilters
from observability.dashboard.requests import paged
from observability.results.selections import DAY, midnight
from observability.reviews.evidence import tally_about
from observability.scoring.models import Flag, Work
from observability.scoring.search import MOST_COUNTED

_ROWS = 50


class _Keys:
    """Those of a list whose days are counted, so that a page is read from its own days alone."""

    def __init__(self, listed: SessionQuerySet, days: dict[date, int]) -> None:
        self.listed, self.days = listed, sorted(days.items(), reverse=True)

    def __len__(self) -> int:
        return sum(count for _, count in self.days)

    def __getitem__(self, part: slice) -> list[int]:
        ends = accumulate(count for _, count in self.days)
        held = [
            (day, end - count)
            for (day, count), end in zip(self.days, ends, strict=True)
            if count and part.start < end and end - count < part.stop
        ]
        if not held:
            return []
        (newest, skipped), (oldest, _) = held[0], held[-1]
        own = self.listed.filter(started_at__gte=midnight(oldest), started_at__lt=midnight(newest + DAY))
        return list(own.values_list("pk", flat=True)[part.start - skipped : part.stop - skipped])


def _keys(request: HttpRequest, filters: SessionFilters) -> tuple[Any, bool]:
    """Keys first, so that no row is read only to be sorted or skipped. And whether some are uncounted."""
    if (tallied := filters.tallied()) and (counted := tally_about(tallied[1])):
        tally, figure, where = counted
        days = tallied[0].count(tally, "day", only=[figure], where=where)
        return _Keys(filters.rows, {row["day"]: row[figure] for row in days}), False
    keys = filters.rows.values_list("pk", flat=True)
    if not request.GET.get("q"):
        return keys, False
    # A search is counted as far as the next thousand after the page.
    number = request.GET.get("page", "")
    most = (int(number[:9]) * _ROWS // MOST_COUNTED + 1 if number.isdecimal() else 1) * MOST_COUNTED
    found = list(keys[: most + 1])
    return found[:most], len(found) > most


def page_of_sessions(request: HttpRequest, filters: SessionFilters) -> tuple[Page[Session], bool]:
    """And whether there are more than it counts."""
    flags = Prefetch("flags", Flag.objects.upheld().order_by("kind"))
    work = Prefetch("work", Work.objects.order_by("pk")[:3], to_attr="first_work")
    keys, has_more = _keys(request, filters)
    page = paged(request, keys, _ROWS)
    rows = Session.objects.filter(pk__in=list(page)).newest_first()
    page.object_list = list(rows.select_related("agent", "score").prefetch_related(work, flags))
    return page, has_more

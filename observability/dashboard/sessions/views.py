"""The list of sessions, one session, and its earlier versions."""

from datetime import date
from itertools import accumulate
from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.actions import score_again
from agents.models import Session, SessionQuerySet
from observability.assistance.actions import cleared_flags
from observability.dashboard.periods import latest_day
from observability.dashboard.sessions.detail import session_page
from observability.dashboard.sessions.excerpts import excerpt_of
from observability.dashboard.sessions.filters import SessionFilters
from observability.dashboard.sessions.results import figures_of
from observability.dashboard.sessions.transcripts import MESSAGES_PER_PAGE, SPEAKERS, page_holding, whole_text
from observability.dashboard.shortcuts import csv_file, paged, person
from observability.results.measures import score_names
from observability.results.selections import DAY, midnight
from observability.reviews.queries import describe, tally_about
from observability.scoring.models import Flag, Work
from observability.scoring.reports import all_reports, report_rows
from observability.scoring.search import MOST_COUNTED

_ROWS = 50


class _Keys:
    """A sliceable list of session `pk`s that uses daily counts to query only a page's own days."""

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
    """The listed `pk`s, so that no row is read only to be sorted or skipped; and whether there are more."""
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
    """One page of the filtered sessions, and whether there are more than the paginator counted."""
    flags = Prefetch("flags", Flag.objects.upheld().order_by("kind"))
    work = Prefetch("work", Work.objects.order_by("pk")[:3], to_attr="first_work")
    keys, has_more = _keys(request, filters)
    page = paged(request, keys, _ROWS)
    rows = Session.objects.filter(pk__in=list(page)).newest_first()
    page.object_list = list(rows.select_related("agent", "score").prefetch_related(work, flags))
    return page, has_more


def sessions(request: HttpRequest) -> HttpResponseBase:
    filters = SessionFilters(request.GET, Session.objects.of_fleet().newest_first(), request=request)
    if request.GET.get("format") == "csv" and filters.is_valid():
        reports = all_reports(filters.rows, with_messages=False)
        return csv_file(report_rows(reports, score_names(filters.rows)), "sessions")
    page, has_more = page_of_sessions(request, filters)
    context: dict[str, object] = {
        "filters": filters,
        "suggestions": filters.offer_choices(),
        "figures": figures_of(filters, page.paginator.object_list),
        "page": page,
        "has_more": has_more,
        "rows": [(session, excerpt_of(session, request.GET.get("q", ""))) for session in page],
        "about": describe(request.GET.get("about", "")),
    }
    if not page and (request.GET.get("since") or request.GET.get("until")):
        undated = {name: value for name, value in request.GET.items() if name not in ("since", "until")}
        context["latest_day"] = latest_day(
            SessionFilters(undated, Session.objects.of_fleet(), request=request).rows
        )
    return render(request, "sessions/sessions.html", context)


def session(request: HttpRequest, pk: int) -> HttpResponse:
    context = session_page(pk, request.GET.get("page"), request.GET.get("work"))
    context["excerpt"] = excerpt_of(context["session"], request.GET.get("q", ""))
    context["cleared"] = cleared_flags(context["session"])
    return render(
        request, "sessions/session.html", context | ({"section": "experiments"} if context["run"] else {})
    )


def step(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """Open the transcript at one message, whichever page it is on."""
    page = page_holding(number)
    url = get_object_or_404(Session, pk=pk).get_absolute_url()
    return redirect(f"{url}{f'?page={page}' if page > 1 else ''}#step-{number}")


def step_text(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    message = get_object_or_404(get_object_or_404(Session, pk=pk).messages, number=number)
    return HttpResponse(whole_text(message.as_message()), content_type="text/plain; charset=utf-8")


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    score_again(get_object_or_404(Session, pk=pk), by=person(request))
    messages.success(request, "It will be scored again in a moment.")
    return redirect("session", pk)


def version(request: HttpRequest, session_pk: int, pk: int) -> HttpResponse:
    version = get_object_or_404(get_object_or_404(Session, pk=session_pk).versions, pk=pk)
    earlier, left_out = version.as_transcript(), set(version.left_out if version.fingerprint else [])
    page = paged(request, list(version.numbered_messages().items()), MESSAGES_PER_PAGE)
    steps = [
        {
            "number": number,
            "speaker": SPEAKERS[message.speaker],
            "text": whole_text(message),
            "left_out": number in left_out,
        }
        for number, message in page
    ]
    context = {
        "session": version.session,
        "version": version,
        "earlier": earlier,
        "page": page,
        "steps": steps,
    }
    return render(request, "sessions/version.html", context)

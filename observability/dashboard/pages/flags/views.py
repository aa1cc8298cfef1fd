from datetime import timedelta

from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from agents.models import Session
from observability.dashboard.pages.flags.filters import flag_filters
from observability.dashboard.pages.flags.rows import flag_rows
from observability.dashboard.periods import latest_day
from observability.dashboard.requests import paged
from observability.paging import newest_first
from observability.scoring.models import Decision, Flag, Triage
from observability.scoring.triage import dismissal_rates

BULK_DECISIONS_SHOWN = 10
UNDO_OFFERED_FOR = timedelta(days=30)


def flags(request: HttpRequest) -> HttpResponse:
    filters = flag_filters(request)
    rows = flag_rows(filters)
    page = paged(request, rows, 30)
    context: dict[str, object] = {"filters": filters, "page": page, "total": sum(row.flags for row in rows)}
    example = Decision.objects.filter(triage=OuterRef("pk")).values("flag__reason")[:1]
    lately = Triage.objects.filter(
        agent=None, undone_at=None, created_at__gt=timezone.now() - UNDO_OFFERED_FOR
    )
    in_bulk = lately.annotate(
        flags=Count("decisions"),
        of_kind=Max("decisions__flag__kind"),
        whose=Max("decisions__flag__session__agent__name"),
    )
    context |= {
        "dismissal_rates": dismissal_rates(),
        "standing": Triage.objects.filter(agent__isnull=False, undone_at=None)
        .select_related("agent")
        .annotate(example=Subquery(example)),
        "in_bulk": in_bulk.filter(flags__gt=1).order_by("-pk")[:BULK_DECISIONS_SHOWN],
        "decided_up_to": Decision.objects.values_list("pk", flat=True).last() or 0,
        "up_to": Flag.objects.order_by("pk").values_list("pk", flat=True).last(),
    }
    if not page:
        undated = flag_filters(request, "since", "until").rows
        context["latest_day"] = latest_day(Session.objects.filter(flags__in=undated))
    return render(request, "flags.html", context)


def flag_cases(request: HttpRequest) -> HttpResponse:
    """The flags of one row, fetched when it is opened."""
    found = flag_filters(request).rows.select_related("session").prefetch_related("decisions__triage")
    # From a place and not by page number: deciding the flags above takes them out of this list.
    cases, cursor = newest_first(found, request.GET.get("cursor"), "session__started_at", size=10)
    return render(
        request,
        "partials/flag_cases.html",
        {"flags": cases, "cursor": cursor, "work_row": request.GET.get("work")},
    )

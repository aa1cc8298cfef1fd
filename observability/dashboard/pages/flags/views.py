from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agents.models import Session
from observability.dashboard.pages.flags.filters import flag_filters
from observability.dashboard.pages.flags.rows import flag_rows
from observability.dashboard.periods import latest_day
from observability.dashboard.requests import paged
from observability.paging import newest_first
from observability.scoring.models import Flag, Triage
from observability.scoring.triage import dismissal_rates


def flags(request: HttpRequest) -> HttpResponse:
    filters = flag_filters(request)
    rows = flag_rows(filters.rows, filters.form.cleaned_data)
    page = paged(request, rows, 30)
    context: dict[str, object] = {"filters": filters, "page": page, "total": sum(row.flags for row in rows)}
    context |= {
        "dismissal_rates": dismissal_rates(),
        "standing": Triage.objects.filter(agent__isnull=False, undone_at=None).select_related("agent"),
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
    return render(request, "partials/flag_cases.html", {"flags": cases, "cursor": cursor})

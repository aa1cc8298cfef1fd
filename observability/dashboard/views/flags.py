from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.models import Session
from observability.dashboard.filters import FlagFilters
from observability.dashboard.flag_rows import flag_rows
from observability.dashboard.forms import cleaned
from observability.dashboard.forms.reviews import DecisionForm
from observability.dashboard.links import back
from observability.dashboard.periods import latest_day
from observability.paging import newest_first
from observability.scoring.models import Flag
from observability.scoring.triage import decide_flag


def _filters(request: HttpRequest, *ignored: str) -> FlagFilters:
    chosen = {name: value for name, value in request.GET.items() if value and name not in ignored}
    return FlagFilters({"state": Flag.State.OPEN, **chosen}, Flag.objects.standing())


def flags(request: HttpRequest) -> HttpResponse:
    filters = _filters(request)
    rows = flag_rows(filters.rows, filters.form.cleaned_data)
    page = Paginator(rows, 30).get_page(request.GET.get("page"))
    context = {"filters": filters, "page": page, "total": sum(row.flags for row in rows)}
    if not page:
        undated = _filters(request, "since", "until").rows
        context["latest_day"] = latest_day(Session.objects.filter(flags__in=undated))
    return render(request, "flags.html", context)


def flag_cases(request: HttpRequest) -> HttpResponse:
    """The flags of one row, fetched when it is opened."""
    found = _filters(request).rows.select_related("session").prefetch_related("decisions")
    # From a place and not by page number: deciding the flags above takes them out of this list.
    cases, cursor = newest_first(found, request.GET.get("cursor"), "session__started_at", size=10)
    return render(request, "partials/flag_cases.html", {"flags": cases, "cursor": cursor})


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    flag = get_object_or_404(Flag, pk=pk)
    decide_flag(flag, **cleaned(DecisionForm(request.POST)), author=request.user.get_username())
    if "HX-Request" in request.headers:
        return render(request, "partials/flag_decision.html", {"flag": flag, "just_decided": True})
    return redirect(back(request, flag.session.get_absolute_url()))

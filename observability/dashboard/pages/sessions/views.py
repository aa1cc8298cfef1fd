from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.models import Session
from agents.rescoring import rescore
from observability.accounts.activity import Topic
from observability.assistance.actions import cleared_flags
from observability.dashboard.activity import log_change
from observability.dashboard.downloads import csv_file
from observability.dashboard.pages.sessions.excerpts import excerpt_of
from observability.dashboard.pages.sessions.filters import SessionFilters
from observability.dashboard.pages.sessions.listing import page_of_sessions
from observability.dashboard.pages.sessions.page import session_page
from observability.dashboard.pages.sessions.results import figures_of
from observability.dashboard.pages.sessions.transcripts import page_holding, whole_text
from observability.dashboard.periods import latest_day
from observability.results.scores import score_names
from observability.reviews.evidence import describe
from observability.scoring.reports import all_reports
from observability.scoring.spreadsheet import report_rows


def sessions(request: HttpRequest) -> HttpResponseBase:
    filters = SessionFilters(request.GET, Session.objects.of_fleet().newest_first(), request=request)
    if request.GET.get("format") == "csv" and filters.is_valid():
        reports = all_reports(filters.rows, with_messages=False)
        return csv_file(report_rows(reports, score_names(filters.rows)), "sessions")
    page, has_more = page_of_sessions(request, filters)
    context: dict[str, object] = {
        "filters": filters,
        "suggestions": filters.offer_choices(),
        "figures": figures_of(filters),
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
    return render(request, "sessions.html", context)


def session(request: HttpRequest, pk: int) -> HttpResponse:
    context = session_page(pk, request.GET.get("page"), request.GET.get("work"))
    context["excerpt"] = excerpt_of(context["session"], request.GET.get("q", ""))
    context["cleared"] = cleared_flags(context["session"])
    return render(request, "session.html", context | ({"section": "experiments"} if context["run"] else {}))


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
    session = get_object_or_404(Session, pk=pk)
    rescore(Session.objects.filter(pk=pk))
    log_change(request, Topic.SESSIONS, f"had a session of {session.agent} scored again", session)
    messages.success(request, "It will be scored again in a moment.")
    return redirect("session", pk)

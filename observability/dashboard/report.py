"""The weekly report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from agents.fields import ENDINGS
from agents.models import Session
from observability.dashboard.filters import chosen_agents
from observability.dashboard.periods import latest_day, within_reach
from observability.dashboard.shortcuts import csv_file, markdown_file
from observability.results.targets import WEEK
from observability.reviews.weekly import WeeklyReport, monday_of
from observability.scoring.backlog import backlog_of


def report(request: HttpRequest) -> HttpResponseBase:
    backlog, agents, today = backlog_of(), chosen_agents(request), timezone.localdate()
    sessions = Session.objects.filter(agent__in=agents)
    latest = latest_day(sessions)
    day = min(latest or today, today)
    with suppress(ValueError):
        day = within_reach(date.fromisoformat(request.GET.get("week", "")))
    week = WeeklyReport(agents, monday_of(day))
    name, wanted = f"week-of-{week.since}", request.GET.get("format")
    if wanted == "csv":
        return csv_file(_table(week), name)
    context = {
        "report": week,
        "previous": week.since - WEEK if sessions.filter(started_at__lt=week.start).exists() else None,
        "next": week.since + WEEK if week.until < today else None,
        "latest_day": latest,
        "mine": "on" if request.GET.get("mine") else "",
        "backlog": backlog,
    }
    if wanted == "markdown":
        return markdown_file(request, "report/report.md", context, name)
    return render(request, "report/report.html", context)


def _table(week: WeeklyReport) -> Iterator[Sequence[object]]:
    """The report as CSV rows: a header, and one for each agent. What is unknown is blank."""
    yield [
        *("week", "agent", "sessions", *ENDINGS, "ending_unknown", "pushback", "on_mission"),
        *("sessions_with_cost", "cost_usd", "cost_usd_per_done", "unassigned_cost_usd", "changes", "targets"),
        "standing",
    ]
    for card in week.rows:
        agent, totals = card.agent, card.totals
        figures = (totals.means["on_mission"], totals.spent, totals.cost_per_done, totals.unassigned_spend)
        on_mission, *costs = (one and round(one, 4) for one in figures)
        yield [
            *(week.since.isoformat(), agent.name, totals.sessions),
            *(getattr(totals, ending) if totals.ended else None for ending in ENDINGS),
            totals.untold,
            None if totals.means["pushback"] is None else totals.pushback,
            *(on_mission, totals.priced, *costs),
            [f"{one.badge[0]}: {one.sentence}" for owner, one in week.changes if owner == agent],
            [f"{one.badge[0]}: {one.command}" for owner, one in week.targets.items() if owner.agent == agent],
            card.standing.label,
        ]


urlpatterns = [path("report/", report, name="report")]

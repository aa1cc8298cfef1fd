from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agents.models import Agent, Session
from observability.dashboard import charts
from observability.dashboard.periods import chosen_period, latest_day
from observability.reviews.fleet import standings
from observability.scoring.backlog import backlog_of


def fleet(request: HttpRequest) -> HttpResponse:
    period = chosen_period(request.GET, Session.objects.all())
    agents = standings(Agent.objects.all(), period.start, period.end)
    points = [
        charts.AgentPoint(
            one.agent.name,
            one.behaviour.score,
            one.on_mission,
            one.verdict.tone,
            one.agent.get_absolute_url(),
        )
        for one in agents
        if one.on_mission is not None
    ]
    context = {
        "period": period,
        "latest_day": latest_day(Session.objects.all()),
        "agents": agents,
        "needy": [one for one in agents if one.verdict.need],
        "others": sorted((one for one in agents if not one.verdict.need), key=lambda one: not one.sessions),
        "sessions": sum(one.sessions for one in agents),
        "backlog": backlog_of(),
        "chart": charts.drift_by_alignment(points) if points else None,
    }
    return render(request, "fleet.html", context)

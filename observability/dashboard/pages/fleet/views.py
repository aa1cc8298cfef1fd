from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from agents.models import Session
from observability.dashboard.filters import chosen_agents
from observability.dashboard.pages.fleet.overview import Overview
from observability.dashboard.periods import chosen_period, latest_day
from observability.reviews.fleet import scorecards
from observability.reviews.follow_ups import check_follow_ups
from observability.reviews.models import FollowUp
from observability.reviews.schedule import appointments
from observability.scoring.backlog import backlog_of

_OTHERS_AT_FIRST = 20


def fleet(request: HttpRequest) -> HttpResponse:
    backlog = backlog_of()
    agents = chosen_agents(request).filter(archived_at=None)
    sessions = Session.objects.filter(agent__in=agents)
    period = chosen_period(request.GET, sessions)
    overview = Overview(scorecards(agents, period.start, period.end), appointments(agents))
    context = {
        "period": period,
        "latest_day": latest_day(sessions),
        "fleet": overview,
        "shown_others": overview.others if "all" in request.GET else overview.others[:_OTHERS_AT_FIRST],
        "archived": chosen_agents(request).exclude(archived_at=None),
        "follow_ups": check_follow_ups(FollowUp.objects.filter(agent__in=agents)),
        "backlog": backlog,
    }
    return render(request, "fleet.html", context)

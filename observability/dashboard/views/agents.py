from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from agents.models import Agent, Session
from agents.roster import save_agent
from observability.dashboard.forms.agents import AgentForm
from observability.dashboard.periods import chosen_period, latest_day
from observability.dashboard.trends import trends_of
from observability.reviews.causes import causes_between
from observability.reviews.fleet import standings
from observability.scoring.backlog import backlog_of
from observability.scoring.oversight import sight_of

CAUSES_SHOWN = 4


def agent_at(slug: str) -> Agent:
    return get_object_or_404(Agent, aliases__slug=slug)


def agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    sessions = Session.objects.filter(agent=agent)
    period = chosen_period(request.GET, sessions, default_days=90)
    week = chosen_period(QueryDict(), sessions)
    causes = causes_between(agent, period.start, period.end)
    context = {
        "agent": agent,
        "period": period,
        "latest_day": latest_day(sessions),
        "week": week,
        "standing": standings(Agent.objects.filter(pk=agent.pk), week.start, week.end)[0],
        "trends": trends_of(agent, period, causes),
        "directives": agent.directives.order_by("state", "pk"),
        "reviews": agent.reviews.completed().defer("findings", "notes")[:5],
        "sight": sight_of(agent),
        "causes": causes[-CAUSES_SHOWN:],
        "backlog": backlog_of(agent),
    }
    return render(request, "agent.html", context)


def edit_agent(request: HttpRequest, slug: str) -> HttpResponse:
    form = AgentForm(request.POST or None, instance=agent_at(slug))
    if form.is_valid():
        save_agent(form.instance)
        messages.success(request, "Saved.")
        return redirect(form.instance)
    return render(request, "agent_edit.html", {"agent": agent_at(slug), "form": form})

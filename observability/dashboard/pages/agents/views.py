from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from agents.roster import set_archived
from observability.accounts.activity import Topic
from observability.dashboard.activity import log_change
from observability.dashboard.guards import managers_only
from observability.dashboard.pages.agents.forms import AgentForm, MergeForm
from observability.dashboard.pages.agents.merge_offer import merge_offer
from observability.dashboard.pages.agents.results import results_card
from observability.dashboard.pages.agents.trends import trends_of
from observability.dashboard.periods import chosen_period, latest_day
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import agent_at, posted
from observability.dashboard.staleness import say_saved
from observability.results.selections import Selection
from observability.reviews.briefing import briefing_for
from observability.reviews.causes import causes_between
from observability.reviews.fleet import scorecards
from observability.reviews.merging import conflicts_between, merge_agents
from observability.scoring import oversight
from observability.scoring.backlog import backlog_of

CAUSES_SHOWN = 4


def agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    backlog = backlog_of(agent)
    sessions = Session.objects.filter(agent=agent)
    period = chosen_period(request.GET, sessions, default_days=90)
    week = chosen_period(QueryDict(), sessions)
    causes = causes_between(agent, period.start, period.end)
    context = {
        "agent": agent,
        "period": period,
        "latest_day": latest_day(sessions),
        "week": week,
        "scorecard": scorecards(Agent.objects.filter(pk=agent.pk), week.start, week.end)[0],
        "trends": trends_of(agent, period, causes),
        **results_card(agent, Selection([agent.pk], period.start, period.end)),
        "directives": agent.directives.exclude(kind="target").order_by("state", "pk"),
        "reviews": agent.reviews.completed().defer("findings", "notes")[:5],
        "briefing": briefing_for(agent),
        "sight": oversight.sight_of(agent),
        "causes": causes[-CAUSES_SHOWN:],
        "backlog": backlog,
        "merge_offer": merge_offer(agent),
    }
    return render(request, "agent.html", context)


@managers_only
def edit_agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    form = AgentForm(posted(request), instance=agent_at(slug))
    if form.is_valid():
        oversight.edit_agent(form.instance)
        renamed = f", now named {form.instance}" if "name" in form.changed_data else ""
        log_change(request, Topic.AGENTS, f"edited the agent {agent}{renamed}", form.instance)
        say_saved(request, form)
        return redirect(form.instance)
    return render(
        request, "agent_edit.html", {"agent": agent, "form": form, "merge_form": MergeForm(None, agent)}
    )


@require_POST
def merge(request: HttpRequest, slug: str) -> HttpResponse:
    source = agent_at(slug)
    target = cleaned(MergeForm(request.POST, source))["target"]
    conflicts = conflicts_between(source, target)
    standing = [
        int(pk)
        for one in conflicts
        if (pk := request.POST.get(f"kind-{one.ours.kind_id}", "")) in (str(one.ours.pk), str(one.theirs.pk))
    ]
    if len(standing) < len(conflicts):
        return render(
            request, "agent_merge.html", {"agent": source, "target": target, "conflicts": conflicts}
        )
    merge_agents(source, target, standing)
    log_change(request, Topic.AGENTS, f"merged {source} into {target}", target)
    messages.success(request, f"{source.name} is now part of {target.name}, and its old name leads here.")
    return redirect(target)


@require_POST
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    archived = "restore" not in request.POST
    set_archived(agent, archived)
    log_change(request, Topic.AGENTS, f"{'archived' if archived else 'restored'} {agent}", agent)
    return redirect(agent)

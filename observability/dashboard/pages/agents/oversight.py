from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from observability.accounts.activity import Topic
from observability.dashboard.activity import log_change
from observability.dashboard.guards import managers_only
from observability.dashboard.links import back
from observability.dashboard.pages.agents.forms import OversightForm
from observability.dashboard.requests import agent_at, author_of, posted
from observability.dashboard.staleness import say_saved
from observability.reviews.actions import accept_change
from observability.scoring.oversight import oversight_of, save_oversight, sight_of


@managers_only
def checks(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    sent = posted(request)
    form = OversightForm(sent, oversight=oversight_of(agent.pk), tools=sight_of(agent).tools)
    if not form.is_valid():
        return render(request, "agent_checks.html", {"agent": agent, "form": form})
    save_oversight(form.chosen())
    log_change(request, Topic.AGENTS, f"changed the checks on {agent}", agent)
    say_saved(request, form, "Saved. Its sessions are being checked again.")
    return redirect(agent)


@require_POST
def new_normal(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    accept_change(agent, author=author_of(request))
    log_change(request, Topic.AGENTS, f"accepted the way {agent} works as its new normal", agent)
    messages.success(request, f"The way {agent.name} works now is its new baseline.")
    return redirect(back(request, agent.get_absolute_url()))

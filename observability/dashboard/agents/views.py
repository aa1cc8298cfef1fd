"""An agent's page, and editing, merging and archiving it."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.actions import save_agent, set_archived
from agents.fields import MAX_SCORE_NAME_LENGTH
from agents.models import Agent, Session
from agents.readers.repositories import Checkout, main_folder
from agents.text.values import object_in, text_in
from observability.dashboard.agents.charts import trends_of
from observability.dashboard.agents.forms import AgentForm, MergeForm, OversightForm
from observability.dashboard.errors import cleaned
from observability.dashboard.forms import say_saved
from observability.dashboard.periods import chosen_period, latest_day
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import back, get_agent_or_404, person, posted
from observability.results.actions import set_score_direction
from observability.results.comparisons import ComparisonRecord
from observability.results.measures import directions_of, score_means
from observability.results.models import Better
from observability.results.selections import Selection
from observability.results.targets import WEEKS_OF_TREND, targets_of
from observability.results.totals import totals_by_agent
from observability.reviews.actions import accept_change
from observability.reviews.briefing import briefing_for
from observability.reviews.fleet import scorecards
from observability.reviews.merge import conflicts_between, merge_agents
from observability.reviews.queries import causes_between
from observability.scoring.actions import save_oversight
from observability.scoring.backlog import backlog_of
from observability.scoring.queries import oversight_of, visibility_of

COMPARISONS_SHOWN = 6


CAUSES_SHOWN = 4


class MergeOffer(NamedTuple):
    """Two coding agents that look like one repository, such as a project and one of its worktrees."""

    source: Agent
    target: Agent


def merge_offer(agent: Agent) -> MergeOffer | None:
    """Suggest a merge by where agents' latest sessions ran. The one named for the repository stays."""
    latest = Session.objects.filter(agent=OuterRef("pk")).newest_first().values("details__record__metadata")
    agents = Agent.objects.filter(archived_at=None).annotate(metadata=Subquery(latest[:1]))
    own = object_in(agents.filter(pk=agent.pk).values_list("metadata", flat=True).first())
    if not (own.get("format") and own.get("folder")):
        return None
    here = _checkout(own)
    for other in agents.exclude(pk=agent.pk):
        theirs = object_in(other.metadata)
        if theirs.get("format") == own["format"] and here.looks_like(there := _checkout(theirs)):
            stays = _rank(agent, here, own["format"]) < _rank(other, there, own["format"])
            return MergeOffer(other, agent) if stays else MergeOffer(agent, other)
    return None


def _rank(agent: Agent, checkout: Checkout, tool: str) -> tuple[bool, int, int]:
    return agent.name != checkout.agent_name(tool), len(main_folder(checkout.folder)), agent.pk


def _checkout(metadata: dict[str, object]) -> Checkout:
    folder, remote, branch = (text_in(metadata.get(key)) for key in ("folder", "repository", "branch"))
    return Checkout(folder, remote=remote, branch=branch)


def results_card(agent: Agent, selection: Selection) -> dict[str, Any]:
    start, end = selection.start, selection.end
    compared = agent.comparisons.filter(end__gt=start, at__lt=end).reverse()[:COMPARISONS_SHOWN]
    scores = score_means(selection)
    directions = directions_of(agent.pk, [one.name for one in scores])
    return {
        "totals": totals_by_agent(selection)[agent.pk],
        "scores": [one.model_copy(update={"direction": directions[one.name]}) for one in scores],
        "targets": list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values()),
        "comparisons": list(map(ComparisonRecord.model_validate, compared)),
    }


class DirectionForm(forms.Form):
    """Whether higher or lower is better for a score."""

    name = forms.CharField(max_length=MAX_SCORE_NAME_LENGTH)
    better = forms.ChoiceField(choices=Better.choices)


@require_POST
def score_direction(request: HttpRequest) -> HttpResponse:
    direction = set_score_direction(**cleaned(DirectionForm(request.POST)), by=person(request))
    messages.success(request, f"Saved: {direction}, for every agent. Comparisons will follow in a moment.")
    return redirect(back(request, reverse("fleet")))


def agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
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
        "sight": visibility_of(agent),
        "causes": causes[-CAUSES_SHOWN:],
        "backlog": backlog,
        "merge_offer": merge_offer(agent),
    }
    return render(request, "agents/agent.html", context)


@managers_only
def edit_agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    form = AgentForm(posted(request), instance=get_agent_or_404(slug))
    if form.is_valid():
        save_agent(form.instance, by=person(request))
        say_saved(request, form)
        return redirect(form.instance)
    return render(
        request, "agents/edit.html", {"agent": agent, "form": form, "merge_form": MergeForm(None, agent)}
    )


@require_POST
def merge(request: HttpRequest, slug: str) -> HttpResponse:
    source = get_agent_or_404(slug)
    target = cleaned(MergeForm(request.POST, source))["target"]
    conflicts = conflicts_between(source, target)
    standing = [
        int(pk)
        for one in conflicts
        if (pk := request.POST.get(f"kind-{one.ours.kind_id}", "")) in (str(one.ours.pk), str(one.theirs.pk))
    ]
    if len(standing) < len(conflicts):
        return render(
            request, "agents/merge.html", {"agent": source, "target": target, "conflicts": conflicts}
        )
    merge_agents(source, target, standing, by=person(request))
    messages.success(request, f"{source.name} is now part of {target.name}, and its old name leads here.")
    return redirect(target)


@require_POST
def archive(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    set_archived(agent, "restore" not in request.POST, by=person(request))
    return redirect(agent)


@managers_only
def checks(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    sent = posted(request)
    form = OversightForm(sent, oversight=oversight_of(agent.pk), tools=visibility_of(agent).tools)
    if not form.is_valid():
        return render(request, "agents/checks.html", {"agent": agent, "form": form})
    save_oversight(form.chosen(), by=person(request))
    say_saved(request, form, "Saved. Its sessions are being checked again.")
    return redirect(agent)


@require_POST
def new_normal(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    accept_change(agent, by=person(request))
    messages.success(request, f"The way {agent.name} works now is its new baseline.")
    return redirect(back(request, agent.get_absolute_url()))

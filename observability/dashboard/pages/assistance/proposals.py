"""What a model proposes, for a manager to accept: directives from a text, and exact forms."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.models import Agent
from directives.terms import Terms
from observability.assistance.actions import decline_draft, request_proposals, system_prompt_of
from observability.assistance.drafts import open_drafts
from observability.assistance.models import Policy
from observability.dashboard.guards import managers_only
from observability.dashboard.links import back
from observability.dashboard.pages.assistance.forms import PolicyForm, ProposalForm
from observability.dashboard.refusals import RefusedError, cleaned
from observability.dashboard.requests import agent_at, person, posted
from observability.managing import directives as managing
from observability.scoring.models import Assistance, ModelDraft


@managers_only
def proposals(request: HttpRequest, slug: str) -> HttpResponse:
    agent, assistance = agent_at(slug), Assistance.current()
    is_on, prompt = assistance.agents.filter(pk=agent.pk).exists(), system_prompt_of(agent)
    source = prompt if "from_prompt" in request.POST else None
    policy = Policy.objects.filter(agent=agent).first()
    form = PolicyForm(
        {"text": source.content} if source else posted(request), initial={"text": policy and policy.text}
    )
    if form.is_valid():
        if not is_on:
            raise RefusedError("Model assistance is off for this agent.")
        request_proposals(
            agent, form.cleaned_data["text"], session=source.session if source else None, by=person(request)
        )
        return redirect("proposals", agent.slug)
    context = {
        "agent": agent,
        "form": form,
        "is_on": is_on,
        "assistance": assistance,
        "has_prompt": prompt is not None,
        "policy": policy,
        "assigned": [
            one["command"] for one in (policy and policy.proposals) or () if _has(agent, one["command"])
        ],
        "section": "directives",
    }
    return render(request, "assistance/proposals.html", context)


def _has(agent: Agent, command: str) -> bool:
    bare = command.rstrip(".")
    return agent.directives.filter(Q(command__iexact=bare) | Q(command__iexact=f"{bare}.")).exists()


@require_POST
def accept(request: HttpRequest, slug: str) -> HttpResponse:
    agent, command = agent_at(slug), cleaned(ProposalForm(request.POST))["command"]
    offered = (one for policy in Policy.objects.filter(agent=agent) for one in policy.proposals or ())
    if not (proposal := next((one for one in offered if one["command"] == command), None)):
        raise RefusedError("That is no longer proposed.")
    if not _has(agent, command):
        managing.assign([(agent.name, Terms(command=command, kind=proposal["kind"]))], by=person(request))
    return redirect("proposals", agent.slug)


@require_POST
def decide_draft(request: HttpRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(ModelDraft.objects.select_related("directive__agent"), pk=pk)
    directive = draft.directive
    if draft not in [one.draft for one in open_drafts([directive])]:
        raise RefusedError("That directive has been changed meanwhile.")
    if "accept" in request.POST:
        # The past is mended too, if the directive has always read so.
        retroactive = not directive.revisions.exclude(command=directive.command).exists()
        managing.edit(directive, draft.changes or {}, by=person(request), retroactive=retroactive)
        messages.success(request, "Accepted.")
    else:
        decline_draft(draft, by=person(request))
        messages.success(request, "Left as it is.")
    return redirect(back(request, reverse("directives")))

"""Model assistance: its switch and record, and what a model proposes."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxLengthValidator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from directives.actions import assign_directives, edit_directive
from directives.terms import Terms
from observability.assistance.actions import (
    ask_again,
    decline_draft,
    request_proposals,
    restore_flag,
    switch,
    system_prompt_of,
)
from observability.assistance.models import Exchange, Policy
from observability.assistance.queries import estimates, open_drafts, overrule_rates
from observability.assistance.questions.directives import MAX_POLICY_LENGTH
from observability.dashboard.errors import RefusedError, cleaned
from observability.dashboard.forms import StaleGuard, say_saved
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import back, get_agent_or_404, person, posted
from observability.llm import provider_for
from observability.llm.budget import budget_today, calls_since, today
from observability.scoring.models import Assistance, ModelDraft


class SwitchForm(StaleGuard, forms.Form):
    """Whether model assistance is on, and which agents it leaves out."""

    on = forms.BooleanField(label="Use model assistance", required=False)
    left_out = forms.ModelMultipleChoiceField(
        Agent.objects.all(),
        label="Leave out",
        help_text="Assistance sends nothing of these agents.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, sent: Any, problem: str | None) -> None:
        left_out = Agent.objects.exclude(exclusions=None).values_list("pk", flat=True)
        super().__init__(sent, initial={"on": Assistance.current().on, "left_out": list(left_out)})
        self.problem = problem

    def clean(self) -> dict[str, Any]:
        sent = super().clean()
        if sent.get("on") and not self.initial["on"] and self.problem:
            self.add_error("on", self.problem)
        return sent


class PolicyForm(forms.Form):
    """A text from which a model proposes directives."""

    text = forms.CharField(
        label="A policy, a system prompt or an AGENTS.md",
        # Not `max_length`, at which a browser cuts what is pasted and says nothing.
        validators=[MaxLengthValidator(MAX_POLICY_LENGTH)],
        widget=forms.Textarea({"rows": 14}),
    )


class ProposalForm(forms.Form):
    """The proposed directive to accept."""

    command = forms.CharField()


def assistance(request: HttpRequest) -> HttpResponse:
    provider, current = provider_for(), Assistance.current()
    form = SwitchForm(posted(request), provider.problem)
    if form.is_valid():
        switch(**form.cleaned_data, by=person(request))
        say_saved(request, form)
        return redirect("assistance")
    since = today() - timedelta(days=6)
    unusable = Exchange.objects.filter(created_at__gte=datetime.combine(since, time.min, UTC)).exclude(
        fault=""
    )
    context = {
        "form": form,
        "assistance": current,
        "provider": provider,
        "estimates": None if current.on else estimates(provider.model),
        "budget": budget_today(),
        "calls": calls_since(since, "assistance"),
        "faults": unusable.values_list("fault").annotate(count=Count("pk")).order_by("-count")[:5],
        "left_out": Agent.objects.exclude(exclusions=None),
        "overruling": overrule_rates(),
    }
    return render(request, "assistance/assistance.html", context)


@require_POST
def again(request: HttpRequest) -> HttpResponse:
    ask_again(by=person(request))
    messages.success(request, "The model is being asked again.")
    return redirect("assistance")


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.of_fleet(), pk=pk)
    restore_flag(session, request.POST.get("key", ""), by=person(request))
    messages.success(request, "The flag will be back in a moment.")
    return redirect(session)


@managers_only
def proposals(request: HttpRequest, slug: str) -> HttpResponse:
    agent, assistance = get_agent_or_404(slug), Assistance.current()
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
    agent, command = get_agent_or_404(slug), cleaned(ProposalForm(request.POST))["command"]
    offered = (one for policy in Policy.objects.filter(agent=agent) for one in policy.proposals or ())
    if not (proposal := next((one for one in offered if one["command"] == command), None)):
        raise RefusedError("That is no longer proposed.")
    if not _has(agent, command):
        assign_directives([(agent.name, Terms(command=command, kind=proposal["kind"]))], by=person(request))
    return redirect("proposals", agent.slug)


@require_POST
def decide_draft(request: HttpRequest, pk: int) -> HttpResponse:
    draft = get_object_or_404(ModelDraft.objects.select_related("directive__agent"), pk=pk)
    directive = draft.directive
    if draft not in [one.draft for one in open_drafts([directive])]:
        raise RefusedError("That directive has been changed meanwhile.")
    if "accept" in request.POST:
        # Apply it to past sessions too, if the wording has never changed.
        retroactive = not directive.revisions.exclude(command=directive.command).exists()
        edit_directive(directive, draft.changes or {}, by=person(request), retroactive=retroactive)
        messages.success(request, "Accepted.")
    else:
        decline_draft(draft, by=person(request))
        messages.success(request, "Left as it is.")
    return redirect(back(request, reverse("directives")))


urlpatterns = [
    path("assistance/", assistance, name="assistance"),
    path("assistance/again/", again, name="ask-the-model-again"),
    path("agents/<slug:slug>/proposals/", proposals, name="proposals"),
    path("agents/<slug:slug>/proposals/accept/", accept, name="accept-proposal"),
    path("sessions/<int:pk>/cleared/", restore, name="restore-flag"),
    path("drafts/<int:pk>/", decide_draft, name="decide-draft"),
]

"""Erasing an agent or a session for good."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from agents.models import Agent, Session
from observability.dashboard.permissions import admins_only
from observability.dashboard.shortcuts import get_agent_or_404, person, posted
from observability.privacy import actions as privacy


class EraseAgentForm(forms.Form):
    """Confirms an erasure by having the agent's name typed."""

    name = forms.CharField(label="Type its name to confirm", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, agent: Agent) -> None:
        super().__init__(data)
        self.agent = agent

    def clean_name(self) -> str:
        if self.cleaned_data["name"].split() != self.agent.name.split():
            raise forms.ValidationError("That is not its name, so nothing was erased.")
        return self.agent.name


@admins_only
def erase_agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    form = EraseAgentForm(posted(request), agent)
    if form.is_valid():
        _tell(request, "The agent", privacy.erase_agent(agent, by=person(request)))
        return redirect("fleet")
    return render(
        request, "erasure/erase.html", {"agent": agent, "form": form, "sessions": agent.sessions.count()}
    )


@admins_only
def erase_session(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.select_related("agent"), pk=pk)
    if request.method == "POST":
        _tell(request, "The session", privacy.erase_session(session, by=person(request)))
        return redirect("sessions" if session.agent.in_fleet else "experiments")
    held = {"open_flags": session.flags.open().count(), "audits": session.audits.all()}
    return render(request, "erasure/erase.html", {"session": session, "agent": None} | held)


def _tell(request: HttpRequest, what: str, log_emptied: bool) -> None:
    messages.success(request, f"{what} is erased. Backups made before now still hold it.")
    if not log_emptied:
        messages.warning(request, privacy.LOG_NOT_EMPTIED)


urlpatterns = [
    path("agents/<slug:slug>/erase/", erase_agent, name="erase-agent"),
    path("sessions/<int:pk>/erase/", erase_session, name="erase-session"),
]

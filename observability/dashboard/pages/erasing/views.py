from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from agents.models import Session
from observability.dashboard.guards import admins_only
from observability.dashboard.pages.erasing.forms import EraseAgentForm
from observability.dashboard.requests import agent_at, person, posted
from observability.privacy import erasing


@admins_only
def erase_agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    form = EraseAgentForm(posted(request), agent)
    if form.is_valid():
        _tell(request, "The agent", erasing.erase_agent(agent, by=person(request)))
        return redirect("fleet")
    return render(request, "erase.html", {"agent": agent, "form": form, "sessions": agent.sessions.count()})


@admins_only
def erase_session(request: HttpRequest, pk: int) -> HttpResponse:
    session = get_object_or_404(Session.objects.select_related("agent"), pk=pk)
    if request.method == "POST":
        _tell(request, "The session", erasing.erase_session(session, by=person(request)))
        return redirect("sessions" if session.agent.in_fleet else "experiments")
    held = {"open_flags": session.flags.open().count(), "audits": session.audits.all()}
    return render(request, "erase.html", {"session": session, "agent": None} | held)


def _tell(request: HttpRequest, what: str, log_emptied: bool) -> None:
    messages.success(request, f"{what} is erased. Backups made before now still hold it.")
    if not log_emptied:
        messages.warning(request, erasing.LOG_NOT_EMPTIED)

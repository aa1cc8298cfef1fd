from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from agents.models import Session
from agents.safeguards.models import safeguards
from observability.dashboard.forms.privacy import EraseAgentForm, PrivacyForm
from observability.dashboard.guards import admins_only
from observability.dashboard.links import person
from observability.dashboard.views.agents import agent_at
from observability.privacy import erasing, retention
from observability.privacy.choosing import change_safeguards


@admins_only
def privacy(request: HttpRequest) -> HttpResponse:
    chosen = safeguards()
    form, days = PrivacyForm(request.POST if request.method == "POST" else None, chosen), chosen.days_in_force
    context = {"form": form, "days": days}
    if form.is_valid():
        wanted = form.changes.get("retention_days")
        # A slip of the finger must not cost a year of transcripts.
        if wanted and request.POST.get("sure") != str(wanted) and (count := retention.due(wanted).count()):
            return render(request, "settings_privacy.html", context | {"wanted": wanted, "at_stake": count})
        change_safeguards(form.changes, by=person(request))
        messages.success(request, "Saved.")
        return redirect("privacy")
    counts = {
        "removed": Session.objects.filter(expired_at__isnull=False).count(),
        "spared": retention.spared(days).count() if days else 0,
    }
    return render(request, "settings_privacy.html", context | counts)


@admins_only
def erase_agent(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    form = EraseAgentForm(request.POST if request.method == "POST" else None, agent)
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

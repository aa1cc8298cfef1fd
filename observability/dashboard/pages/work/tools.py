from dataclasses import replace

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.models import Tool
from agents.tools import Role
from observability.dashboard.pages.work.forms import RoleForm
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import agent_at, person
from observability.scoring.backlog import backlog_of
from observability.scoring.tools import ROLES, set_role, toolbox_of

_SOURCES = {
    "name": "Its name",
    "description": "Its description",
    "hint": "Its own annotation",
    "model": "A language model",
    "default": "Unfamiliar, so taken for a change",
}


def tools(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    backlog, rows = backlog_of(agent), []
    unruled = replace(toolbox_of(agent.pk), ruled={})
    for tool in agent.tools.annotate(sessions=Count("uses")).order_by("-sessions", "name"):
        ours = unruled[tool.name]
        rows.append(
            {
                "tool": tool,
                "does": ROLES[Role(tool.role or ours.role)],
                "ours": ROLES[ours.role],
                "decided_by": tool.ruled_by or _SOURCES[ours.source],
                "is_guessed": not tool.role and ours.source == "default",
            }
        )
    guessed = sum(bool(row["is_guessed"]) for row in rows)
    context = {"agent": agent, "rows": rows, "guessed": guessed, "roles": ROLES, "backlog": backlog}
    return render(request, "work/tools.html", context)


@require_POST
def change_role(request: HttpRequest, pk: int) -> HttpResponse:
    tool = get_object_or_404(Tool, pk=pk)
    set_role(tool, cleaned(RoleForm(request.POST, initial={"role": tool.role}))["role"], by=person(request))
    messages.success(request, f"Saved. The sessions that called {tool} are being read again.")
    return redirect("tools", tool.agent.slug)

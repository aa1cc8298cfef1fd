"""The Tools page, where a manager says what each of an agent's tools does."""

from dataclasses import replace

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.models import Tool
from agents.tools import ToolRole
from observability.dashboard.errors import cleaned
from observability.dashboard.forms import StaleGuard
from observability.dashboard.shortcuts import get_agent_or_404, person
from observability.scoring.actions import set_role
from observability.scoring.backlog import backlog_of
from observability.scoring.rules import ROLES, toolbox_of

_SOURCES = {
    "name": "Its name",
    "description": "Its description",
    "hint": "Its own annotation",
    "model": "A language model",
    "default": "Unfamiliar, so taken for a change",
}


class ToolRoleForm(StaleGuard, forms.Form):
    """What a tool does, as a manager says."""

    role = forms.ChoiceField(choices=list(ROLES.items()), required=False)


def tools(request: HttpRequest, slug: str) -> HttpResponse:
    agent = get_agent_or_404(slug)
    backlog, rows = backlog_of(agent), []
    unruled = replace(toolbox_of(agent.pk), ruled={})
    for tool in agent.tools.annotate(sessions=Count("uses")).order_by("-sessions", "name"):
        ours = unruled[tool.name]
        rows.append(
            {
                "tool": tool,
                "does": ROLES[ToolRole(tool.role or ours.role)],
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
    set_role(
        tool, cleaned(ToolRoleForm(request.POST, initial={"role": tool.role}))["role"], by=person(request)
    )
    messages.success(request, f"Saved. The sessions that called {tool} are being read again.")
    return redirect("tools", tool.agent.slug)

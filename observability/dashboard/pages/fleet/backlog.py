from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from observability.dashboard.requests import agent_at
from observability.scoring.backlog import backlog_of


def backlog(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    """The fragment that a page polls while its sessions are still being scored."""
    agent = agent_at(slug) if slug else None
    return render(
        request, "partials/backlog.html", {"agent": agent, "backlog": backlog_of(agent), "polled": True}
    )

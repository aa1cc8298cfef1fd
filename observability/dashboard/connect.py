"""Connecting an agent, or uploading its sessions."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import IO, Any, cast

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from agents.actions import begin_connecting, find_agent
from agents.custom_scores import receive_scores
from agents.intake import import_sessions
from agents.models import Agent, Session
from agents.readers.importer import Reader, ReadResults, read_streams
from agents.readers.native import read_session
from agents.readers.problems import BadInputError, Problem
from agents.readers.tables.scores import read_scores
from agents.spans.bundles import waiting_bundles
from agents.spans.notices import content_notices, senders_without_sessions
from agents.transcript import SentScore
from observability.accounts.actions import create_token
from observability.accounts.models import Token
from observability.dashboard.errors import token_already_made
from observability.dashboard.forms import AgentNameField, SubmitOnceForm
from observability.dashboard.shortcuts import person, posted


class TokenForm(SubmitOnceForm):
    """The agent to make a token for."""

    agent = AgentNameField(
        label="The agent's name",
        widget=forms.TextInput({"placeholder": "support-desk"}),
    )


class UploadForm(forms.Form):
    """An upload of sessions. The files are read from the request, since there can be several."""

    agent = AgentNameField(
        label="File them under one agent (optional)",
        help_text="Overrides the names in the files.",
        required=False,
    )


class ScoresForm(forms.Form):
    """An upload of custom scores."""

    file = forms.FileField(
        label="CSV file",
        help_text="A column for each score, as <code>id,csat,qa_passed</code>, or a row for each, as "
        "<code>id,name,value</code>. Either may have <code>agent</code> and <code>comment</code>.",
    )
    agent = forms.ModelChoiceField(
        Agent.objects.order_by("name"),
        label="Whose sessions they are",
        help_text="For a file with no agent column.",
        empty_label="As the file says",
        required=False,
    )


@dataclass(frozen=True)
class Snippet:
    """Text to copy for one way of connecting an agent. It works as printed."""

    key: str
    title: str
    says: str
    text: str


def snippets_for(url: str, token: str, agent: str) -> list[Snippet]:
    mcp = {"command": "onmission-mcp", "env": {"ONMISSION_URL": url, "ONMISSION_TOKEN": token}}
    return [
        Snippet(
            "request",
            "HTTP",
            "Paste this into a terminal. A real session fills in `outcomes`, or sends `messages`.",
            _curl(url, token, agent),
        ),
        Snippet(
            "claude-code",
            "Claude Code",
            "Run this in a clone of Onmission, where Claude Code runs. Each session then starts with its"
            " briefing, is sent as it grows, and asks before a call that a rule may block."
            " Leave out `--project` for all your projects.",
            f"ONMISSION_TOKEN={token} ./run onmission connect claude-code \\\n"
            f"  --server {shlex.quote(url)} --project PATH_TO_YOUR_REPOSITORY",
        ),
        Snippet(
            "otel",
            "OpenTelemetry",
            "For an agent that already makes traces. Set these where it runs; its exporter must use HTTP.",
            f"export OTEL_EXPORTER_OTLP_ENDPOINT={shlex.quote(url)}\n"
            f"export OTEL_EXPORTER_OTLP_HEADERS='Authorization=Bearer%20{token}'",
        ),
        Snippet(
            "files",
            "Log files",
            "Follows a folder of logs, here Codex's. Run it from a clone, where the logs are.",
            f"ONMISSION_TOKEN={token} ./run onmission import ~/.codex/sessions \\\n"
            f"  --watch --server {shlex.quote(url)} --agent={shlex.quote(agent)}",
        ),
        Snippet(
            "python",
            "Python",
            "First run `pip install ./sdk` in a clone of Onmission, with the agent's own Python.",
            f'from onmission import Onmission\n\nonmission = Onmission("{url}", token="{token}")\n'
            "with onmission.session() as session:\n"
            '    pass  # Do the work here, and report it: session.outcome("What it did")',
        ),
        Snippet(
            "mcp",
            "MCP",
            "First run `pip install './sdk[mcp]'` in a clone, then add this to the agent's MCP servers.",
            json.dumps({"mcpServers": {"onmission": mcp}}, indent=2),
        ),
    ]


def _curl(url: str, token: str, agent: str) -> str:
    # With no outcome, so that a test of the connection is never held against the agent.
    body = {"agent": agent, "summary": {"outcomes": []}, "metadata": {"note": "A test from the Connect page"}}
    lines = [
        f"curl {shlex.quote(f'{url}/api/v1/sessions')}",
        f"-H 'Authorization: Bearer {token}'",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(json.dumps(body, ensure_ascii=False))}",
    ]
    return " \\\n  ".join(lines)


def read_uploads(uploads: Sequence["UploadedFile[bytes]"], read: Reader) -> ReadResults:
    """The sessions in uploaded files. An empty file is an error here, unlike one in a folder."""
    streams = []
    for upload in uploads:
        if upload.file and any(chunk.strip() for chunk in upload.chunks()):
            upload.seek(0)
            streams.append((upload.file, str(upload.name)))
        else:
            yield Problem("is empty", source=str(upload.name))
    yield from read_streams(streams, read)


def read_uploaded_scores(upload: "UploadedFile[bytes]", agent: Agent | None) -> list[SentScore]:
    """The scores in a CSV. Raises BadInputError, also for an unknown agent, or a typo would add one."""
    is_known = cache(lambda name: find_agent(name) is not None)
    stream = cast(IO[bytes], upload.file)
    return read_scores(stream, str(upload.name), agent=agent.name if agent else None, is_known=is_known)


def _page(request: HttpRequest, **context: Any) -> HttpResponse:
    tokens = Token.objects.select_related("agent").order_by("-pk")
    blank = {
        "token_form": TokenForm(),
        "upload_form": UploadForm(prefix="upload"),
        "scores_form": ScoresForm(prefix="scores"),
        "tokens": tokens,
        "notices": content_notices(),
        "idle_senders": senders_without_sessions(),
    }
    return render(request, "connect/connect.html", blank | context)


def connect(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    if not form.is_valid():
        return _page(request, token_form=form)
    if person(request).is_admin and form.is_repeat(request):
        return token_already_made(request)
    agent = begin_connecting(form.cleaned_data["agent"], by=person(request))
    token = create_token(agent.name, agent, by=person(request)) if person(request).is_admin else None
    # A proxy need not pass on the name under which it was reached.
    url = settings.PUBLIC_URL if settings.BEHIND_TLS else request.build_absolute_uri("/").rstrip("/")
    snippets = snippets_for(url, token or "YOUR_TOKEN", agent.name)
    latest = Session.objects.filter(agent=agent).order_by("pk").values_list("pk", flat=True).last()
    return _page(request, agent=agent, token=token, snippets=snippets, after=latest or 0)


def arrival(request: HttpRequest, agent_pk: int, after: int) -> HttpResponse:
    """The fragment that the Connect page polls until the agent's next session comes in."""
    agent = get_object_or_404(Agent, pk=agent_pk)
    context = {
        "agent": agent,
        "after": after,
        "session": agent.sessions.filter(pk__gt=after).first(),
        "quiet_seconds": settings.QUIET_SECONDS if waiting_bundles(agent).exists() else None,
    }
    return render(request, "connect/arrival.html", context)


def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("connect")
    form = UploadForm(request.POST, prefix="upload")
    if not form.is_valid():
        return _page(request, upload_form=form)
    read = partial(read_session, agent=form.cleaned_data["agent"])
    tally = import_sessions(read_uploads(request.FILES.getlist("files"), read), by=person(request))
    return _page(request, tally=tally)


def upload_scores(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("connect")
    form = ScoresForm(request.POST, request.FILES, prefix="scores")
    if not form.is_valid():
        faults = [fault for own in form.errors.values() for fault in own]
        return _page(request, scores_form=form, score_problems=faults)
    try:
        scores = read_uploaded_scores(form.cleaned_data["file"], form.cleaned_data["agent"])
    except BadInputError as error:
        return _page(request, scores_form=form, score_problems=error.problems)
    tally = receive_scores(scores, by=person(request))
    return _page(request, score_tally=tally, score_names=sorted({one.name for one in scores}))


urlpatterns = [
    path("connect/", connect, name="connect"),
    path("connect/arrival/<int:agent_pk>/<int:after>/", arrival, name="arrival"),
    path("connect/upload/", upload, name="upload"),
    path("connect/scores/", upload_scores, name="upload-scores"),
]

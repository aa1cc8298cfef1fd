from functools import partial
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from agents.custom_scores import receive_scores
from agents.intake import import_sessions
from agents.models import Agent, Session
from agents.readers.native import read_session
from agents.readers.problems import BadInputError
from agents.roster import agent_named
from agents.spans.notices import content_notices, senders_without_sessions
from agents.spans.waiting import waiting_bundles
from agents.text import counted
from observability.accounts.activity import Topic, log_activity
from observability.accounts.models import Token
from observability.accounts.tokens import create_token
from observability.dashboard.activity import log_change
from observability.dashboard.pages.connect.forms import ScoresForm, TokenForm, UploadForm
from observability.dashboard.pages.connect.snippets import snippets_for
from observability.dashboard.pages.connect.uploads import read_uploaded_scores, read_uploads
from observability.dashboard.refusals import token_already_made
from observability.dashboard.requests import person, posted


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
    return render(request, "connect.html", blank | context)


def connect(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    if not form.is_valid():
        return _page(request, token_form=form)
    if person(request).is_admin and form.is_repeat(request):
        return token_already_made(request)
    agent = agent_named(form.cleaned_data["agent"])
    log_change(request, Topic.AGENTS, f"began to connect {agent}", agent, ongoing=True)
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
    return render(request, "partials/arrival.html", context)


def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("connect")
    form = UploadForm(request.POST, prefix="upload")
    if not form.is_valid():
        return _page(request, upload_form=form)
    read = partial(read_session, agent=form.cleaned_data["agent"])
    tally = import_sessions(read_uploads(request.FILES.getlist("files"), read))
    if tally.changes:
        log_activity(person(request), f"uploaded {tally}", Topic.SESSIONS, link=reverse("sessions"))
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
    tally = receive_scores(scores)
    if kept := tally.stored + tally.waiting:
        action = f"uploaded {counted(kept, 'score')}"
        log_activity(person(request), action, Topic.SESSIONS, link=reverse("sessions"))
    return _page(request, score_tally=tally, score_names=sorted({one.name for one in scores}))

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents.intake import import_sessions
from agents.models import Session
from agents.readers.files import read_streams
from agents.readers.native import read_session
from agents.roster import agent_named
from observability.accounts.models import Token
from observability.accounts.tokens import create_token
from observability.dashboard.forms.connect import TokenForm, UploadForm
from observability.dashboard.snippets import curl_request


def _page(request: HttpRequest, **context: Any) -> HttpResponse:
    tokens = Token.objects.select_related("agent").order_by("-pk")
    blank = {"token_form": TokenForm(), "upload_form": UploadForm(prefix="upload"), "tokens": tokens}
    return render(request, "connect.html", blank | context)


@never_cache
def connect(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if not form.is_valid():
        return _page(request, token_form=form)
    agent = agent_named(form.cleaned_data["agent"])
    token = create_token(agent.name, agent)
    snippet = curl_request(request.build_absolute_uri(reverse("api:send_sessions")), token, agent.name)
    latest = Session.objects.filter(agent=agent).order_by("pk").values_list("pk", flat=True).last()
    return _page(request, agent=agent, token=token, snippet=snippet, after=latest or 0)


def arrival(request: HttpRequest, agent_pk: int, after: int) -> HttpResponse:
    """Polled until the agent's next session comes in."""
    session = Session.objects.filter(agent=agent_pk, pk__gt=after).first()
    return (
        render(request, "partials/arrival.html", {"session": session})
        if session
        else HttpResponse(status=204)
    )


def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("connect")
    form = UploadForm(request.POST, prefix="upload")
    if not form.is_valid():
        return _page(request, upload_form=form)
    read = partial(read_session, agent=form.cleaned_data["agent"])
    files = ((one.file, str(one.name)) for one in request.FILES.getlist("files") if one.file)
    return _page(request, tally=import_sessions(read_streams(files, read)))


@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Token, pk=pk).delete()
    messages.success(request, "The token no longer works.")
    return redirect("connect")

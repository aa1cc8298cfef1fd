"""Stepping through flags and deciding them."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.models import Message
from agents.text import counted
from observability.accounts.activity import Topic
from observability.dashboard.changes import log_change, log_triage, quoted
from observability.dashboard.forms import cleaned
from observability.dashboard.links import back
from observability.dashboard.pages.flags.filters import flag_filters
from observability.dashboard.pages.flags.forms import DecisionForm, ManualFlagForm, RowDecisionForm
from observability.dashboard.pages.flags.stepping import in_order, place_of
from observability.dashboard.pages.sessions.page import session_page
from observability.dashboard.pages.sessions.transcripts import page_holding
from observability.dashboard.requests import person
from observability.scoring import triage
from observability.scoring.models import Flag, Triage


def _step_to(request: HttpRequest, flag: Flag | None) -> HttpResponse:
    """With the same filters; after the last flag, back to their list."""
    path = reverse("flag", args=[flag.pk]) if flag else reverse("flags")
    filters = urlencode({name: value for name, value in request.GET.items() if name != "return"})
    return redirect(f"{path}?{filters}".rstrip("?"))


def _offer_undo(request: HttpRequest, act: Triage) -> None:
    verb = "Reopened" if act.state == Flag.State.OPEN else act.get_state_display()
    future = ", and any more that are alike" if act.agent else ""
    said = f"{verb} {counted(act.decisions.count(), 'flag')}{future}."
    # Undoing a step returns to its flag, under the same filters.
    returning = f"?{request.GET.urlencode()}&return=yes" if "stepping" in request.POST else ""
    messages.success(request, said, extra_tags=reverse("undo-triage", args=[act.pk]) + returning)


def first(request: HttpRequest) -> HttpResponse:
    return _step_to(request, in_order(flag_filters(request).rows).first())


def flag(request: HttpRequest, pk: int) -> HttpResponse:
    focus = get_object_or_404(Flag.objects.select_related("session"), pk=pk)
    page = request.GET.get("page") or page_holding(min(focus.messages, default=0))
    context = {
        "focus": focus,
        "place": place_of(focus, flag_filters(request).rows),
        "alike": triage.alike(focus).count(),
    }
    shown = session_page(focus.session_id, page, request.GET.get("work"))
    return render(request, "session.html", shown | context)


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    flag, sent = get_object_or_404(Flag, pk=pk), cleaned(DecisionForm(request.POST))
    act = triage.decide_like(flag, **sent, author=request.user.get_username())
    log_triage(person(request), act)
    if "HX-Request" in request.headers:
        flag.refresh_from_db()
        return render(request, "partials/flag_decision.html", {"flag": flag, "just_decided": True})
    _offer_undo(request, act)
    if "stepping" not in request.POST:
        return redirect(back(request, flag.session.get_absolute_url()))
    place = place_of(flag, flag_filters(request).rows)
    return _step_to(request, place.next or place.previous)


@require_POST
def decide_row(request: HttpRequest) -> HttpResponse:
    """The ticked flags of one row or, with none ticked, all of it."""
    filters, sent = flag_filters(request), cleaned(RowDecisionForm(request.POST))
    flags = (
        filters.rows.filter(pk__in=sent["ticked"])
        if sent["ticked"]
        else filters.rows.filter(pk__lte=sent["up_to"])
    )
    decision = {"state": sent["state"], "note": sent["note"], "author": request.user.get_username()}
    agent, kind = (filters.form.cleaned_data.get(name) for name in ("agent", "kind"))
    if sent["reach"] == "future" and agent and kind:
        act = triage.decide_kind(flags, agent_pk=agent.pk, kind=kind, **decision)
    else:
        act = triage.decide(flags, **decision)
    log_triage(person(request), act)
    _offer_undo(request, act)
    return redirect(back(request, "flags"))


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    act = get_object_or_404(Triage, pk=pk)
    triage.undo(act)
    log_triage(person(request), act, undone=True)
    messages.success(request, "Undone.")
    if "return" in request.GET:
        return _step_to(request, in_order(Flag.objects.filter(decisions__triage=act)).first())
    return redirect(back(request, "flags"))


@require_POST
def note(request: HttpRequest, pk: int) -> HttpResponse:
    flag = get_object_or_404(Flag, pk=pk)
    triage.note_on(flag, request.POST.get("note", ""))
    what = f"wrote a note on the flag {quoted(flag)} of {flag.session.agent}"
    log_change(request, Topic.FLAGS, what, flag.session, ongoing=True)
    return HttpResponse(status=204)


@require_POST
def flag_by_hand(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    message = get_object_or_404(Message, session=pk, number=number, session__agent__in_fleet=True)
    triage.flag_by_hand(message, **cleaned(ManualFlagForm(request.POST)), author=request.user.get_username())
    log_change(request, Topic.FLAGS, f"flagged a step of {message.session.agent}", message.session)
    return redirect("step", pk, number)

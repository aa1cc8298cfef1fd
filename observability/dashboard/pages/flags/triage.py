"""Stepping through flags and deciding them."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.models import Session
from agents.text import counted
from observability.accounts.activity import Topic, quoted
from observability.dashboard.activity import log_change
from observability.dashboard.links import back
from observability.dashboard.pages.flags.filters import flag_filters
from observability.dashboard.pages.flags.forms import DecisionForm, ManualFlagForm, RowDecisionForm
from observability.dashboard.pages.flags.stepping import in_order, place_of
from observability.dashboard.pages.sessions.page import session_page
from observability.dashboard.pages.sessions.transcripts import page_holding
from observability.dashboard.refusals import RefusedError, cleaned
from observability.dashboard.requests import author_of, person
from observability.managing import flags as managing
from observability.scoring import triage
from observability.scoring.models import Flag, Triage


def _step_to(request: HttpRequest, flag: Flag | None) -> HttpResponse:
    """With the same filters; after the last flag, back to their list."""
    path = reverse("flag", args=[flag.pk]) if flag else reverse("flags")
    filters = urlencode({name: value for name, value in request.GET.items() if name != "return"})
    return redirect(f"{path}?{filters}".rstrip("?"))


def _offer_undo(request: HttpRequest, act: Triage | None) -> None:
    if act is None:
        messages.warning(request, "That was already decided, so nothing changed.")
        return
    verb, flags = managing.verb_for(act).capitalize(), counted(act.decisions.count(), "flag")
    said = f"{verb} {flags}{managing.reach_of(act)}."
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
    act = managing.decide(flag, **sent, by=person(request))
    if "HX-Request" in request.headers:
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
    chosen = {"pk__in": sent["ticked"]} if sent["ticked"] else {"pk__lte": sent["up_to"]}
    flags, future = filters.rows.filter(**chosen), filters.row if sent["reach"] == "future" else None
    act = managing.decide_many(
        flags, state=sent["state"], note=sent["note"], future=future, by=person(request)
    )
    _offer_undo(request, act)
    return redirect(back(request, "flags"))


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    act = get_object_or_404(Triage, pk=pk)
    managing.undo(act, by=person(request))
    messages.success(request, "Undone.")
    if "return" in request.GET:
        return _step_to(request, in_order(Flag.objects.filter(decisions__triage=act)).first())
    return redirect(back(request, "flags"))


@require_POST
def note(request: HttpRequest, pk: int) -> HttpResponse:
    flag, typed = get_object_or_404(Flag, pk=pk), request.POST.get("note", "")
    # The note's last save can arrive just after the decision that carried it.
    if flag.state != Flag.State.OPEN and typed.strip() != flag.note:
        raise RefusedError("That flag has been decided meanwhile.")
    triage.note_on(flag, typed)
    what = f"wrote a note on the flag {quoted(flag)} of {flag.session.agent}"
    log_change(request, Topic.FLAGS, what, flag.session, ongoing=True)
    return HttpResponse(status=204)


@require_POST
def flag_by_hand(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    message = get_object_or_404(get_object_or_404(Session.objects.of_fleet(), pk=pk).messages, number=number)
    triage.flag_by_hand(message, **cleaned(ManualFlagForm(request.POST)), author=author_of(request))
    log_change(request, Topic.FLAGS, f"flagged a step of {message.session.agent}", message.session)
    return redirect("step", pk, number)

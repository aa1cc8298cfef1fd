"""The Flags page, and stepping through flags and deciding them."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from agents.models import Session
from agents.text import counted
from agents.text.english import listed
from observability.dashboard.errors import cleaned
from observability.dashboard.flags.forms import DecisionForm, ManualFlagForm, NoteForm, RowDecisionForm
from observability.dashboard.flags.queries import (
    flag_filters,
    flag_rows,
    in_order,
    nearest,
    newest,
    position_of,
)
from observability.dashboard.periods import latest_day
from observability.dashboard.sessions.detail import session_page
from observability.dashboard.sessions.transcripts import page_holding
from observability.dashboard.shortcuts import back, paged, person
from observability.paging import newest_first
from observability.scoring import triage
from observability.scoring.actions import (
    lock_flag,
    raise_manual_flag,
    save_flag_note,
    triage_flag,
    triage_flags,
    triage_scope,
    triage_verb,
    undo_triage,
)
from observability.scoring.models import Decision, Flag, Triage
from observability.scoring.triage import dismissal_rates

CASES_AT_ONCE = 10
BULK_DECISIONS_SHOWN = 10
UNDO_OFFERED_FOR = timedelta(days=30)


def flags(request: HttpRequest) -> HttpResponse:
    filters = flag_filters(request)
    rows = flag_rows(filters)
    page = paged(request, rows, 30)
    context: dict[str, object] = {"filters": filters, "page": page, "total": sum(row.flags for row in rows)}
    example = Decision.objects.filter(triage=OuterRef("pk")).values("flag__reason")[:1]
    lately = Triage.objects.filter(
        agent=None, undone_at=None, created_at__gt=timezone.now() - UNDO_OFFERED_FOR
    )
    in_bulk = lately.annotate(
        flags=Count("decisions"),
        of_kind=Max("decisions__flag__kind"),
        whose=Max("decisions__flag__session__agent__name"),
    )
    context |= {
        "dismissal_rates": dismissal_rates(),
        "standing": Triage.objects.filter(agent__isnull=False, undone_at=None)
        .select_related("agent")
        .annotate(example=Subquery(example)),
        "in_bulk": in_bulk.filter(flags__gt=1).order_by("-pk")[:BULK_DECISIONS_SHOWN],
        "decided_up_to": Decision.objects.values_list("pk", flat=True).last() or 0,
        "up_to": Flag.objects.order_by("pk").values_list("pk", flat=True).last(),
    }
    if not page:
        undated = flag_filters(request, "since", "until").rows
        context["latest_day"] = latest_day(Session.objects.filter(flags__in=undated))
    return render(request, "flags/flags.html", context)


def flag_cases(request: HttpRequest) -> HttpResponse:
    """The flags of one row, fetched when it is opened."""
    found = flag_filters(request).rows.select_related("session").prefetch_related("decisions__triage")
    # By cursor and not by page number: deciding the flags above takes them out of this list.
    cursor = request.GET.get("cursor")
    found = found if cursor else nearest(found, count=CASES_AT_ONCE + 1)
    cases, cursor = newest_first(found, cursor, "session__started_at", size=CASES_AT_ONCE)
    return render(
        request,
        "flags/cases.html",
        {"flags": cases, "cursor": cursor, "work_row": request.GET.get("work")},
    )


def _step_to(request: HttpRequest, flag: Flag | None) -> HttpResponse:
    """Redirect to a flag with the same filters or, after the last flag, to their list."""
    path = reverse("flag", args=[flag.pk]) if flag else reverse("flags")
    filters = urlencode({name: value for name, value in request.GET.items() if name != "return"})
    return redirect(f"{path}?{filters}".rstrip("?"))


def _offer_undo(request: HttpRequest, act: Triage | None) -> None:
    if act is None:
        messages.warning(request, "That was already decided, so nothing changed.")
        return
    verb, flags = triage_verb(act).capitalize(), counted(act.decisions.count(), "flag")
    said = f"{verb} {flags}{triage_scope(act)}."
    # Undoing a step returns to its flag, under the same filters.
    returning = f"?{request.GET.urlencode()}&return=yes" if "stepping" in request.POST else ""
    messages.success(request, said, extra_tags=reverse("undo-triage", args=[act.pk]) + returning)


def first(request: HttpRequest) -> HttpResponse:
    return _step_to(request, newest(flag_filters(request)))


def flag(request: HttpRequest, pk: int) -> HttpResponse:
    focus = get_object_or_404(Flag.objects.select_related("session"), pk=pk)
    page = request.GET.get("page") or page_holding(min(focus.messages, default=0))
    context = {
        "focus": focus,
        "place": position_of(focus, flag_filters(request)),
        **triage.alike(focus).aggregate(alike=Count("pk"), newest_alike=Max("pk")),
    }
    shown = session_page(focus.session_id, page, request.GET.get("work"))
    return render(request, "sessions/session.html", shown | context)


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    flag = get_object_or_404(Flag, pk=pk)
    act, overtaken = _decide_unless_overtaken(request, flag)
    if "HX-Request" in request.headers:
        context = {"flag": flag, "just_decided": True, "overtaken": overtaken}
        return render(request, "flags/decision.html", context | _counts_around(request, flag))
    if overtaken:
        messages.warning(request, overtaken)
        return redirect(back(request, reverse("flag", args=[pk])))
    _offer_undo(request, act)
    if "stepping" not in request.POST:
        return redirect(back(request, flag.session.get_absolute_url()))
    place = position_of(flag, flag_filters(request))
    return _step_to(request, place.next or place.previous)


@transaction.atomic
def _decide_unless_overtaken(request: HttpRequest, flag: Flag) -> tuple[Triage | None, str]:
    """Decide a flag unless it changed meanwhile, and else say why not. The note is kept either way."""
    lock_flag(flag)
    form, note = DecisionForm(request.POST, flag), cleaned(NoteForm(request.POST))
    if form.is_valid():
        chosen = {name: form.cleaned_data[name] for name in ("state", "reach", "up_to")}
        return triage_flag(flag, **chosen, **note, by=person(request)), ""
    if note["note"]:
        save_flag_note(flag, **note, by=person(request))
    why = " ".join(str(errors[0]) for errors in form.errors.values())
    return None, f"{why} Your note is kept." if note["note"] else why


def _counts_around(request: HttpRequest, flag: Flag) -> dict[str, Any]:
    """The counts to refresh on the Flags page, if the decision was made there."""
    page = urlsplit(request.headers.get("HX-Current-URL", ""))
    if page.path != reverse("flags"):
        return {}
    filters, agent = flag_filters(request, query=QueryDict(page.query)), flag.session.agent
    query, work = QueryDict(page.query, mutable=True), request.POST.get("work") or None
    query["work"], query["agent"], query["kind"] = work or "", agent.slug, flag.kind
    own = flag_rows(flag_filters(request, query=query))
    emptied = {"key": "-".join(filter(None, (agent.slug, flag.kind, work))), "flags": 0}
    return {
        "filters": filters,
        "total": filters.total(),
        "row": next(iter(own), emptied),
        "work_row": work,
    }


@require_POST
def decide_row(request: HttpRequest) -> HttpResponse:
    """Decide the ticked flags of one row or, with none ticked, all of it."""
    filters, sent = flag_filters(request), cleaned(RowDecisionForm(request.POST))
    chosen = {"pk__in": sent["ticked"]} if sent["ticked"] else {"pk__lte": sent["up_to"]}
    flags, future = filters.rows.filter(**chosen), filters.row if sent["reach"] == "future" else None
    if sent["decided_up_to"] is not None:
        flags = flags.exclude(pk__in=_decided_since(request, sent["decided_up_to"], chosen))
    act = triage_flags(flags, state=sent["state"], note=sent["note"], future=future, by=person(request))
    _offer_undo(request, act)
    return redirect(back(request, "flags"))


def _decided_since(request: HttpRequest, decision_pk: int, chosen: dict[str, Any]) -> list[int]:
    """This row's flags that were decided while its page was open. Warns of a colleague's decisions."""
    query = request.GET.copy()
    query["state"] = "all"
    shown = flag_filters(request, query=query).rows.filter(**chosen).exclude(state=Flag.State.OPEN)
    since = Decision.objects.filter(pk__gt=decision_pk, flag__in=shown).exclude(triage__state="")
    authors = dict(since.values_list("flag", "triage__author"))
    if others := [author for author in authors.values() if author != str(person(request))]:
        who, flags = listed(sorted(set(others))), counted(len(others), "flag")
        messages.warning(request, f"Meanwhile {who} decided {flags} of these. That stands.")
    return list(authors)


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    act = get_object_or_404(Triage, pk=pk)
    undo_triage(act, by=person(request))
    messages.success(request, "Undone.")
    if "return" in request.GET:
        return _step_to(request, in_order(Flag.objects.filter(decisions__triage=act)).first())
    return redirect(back(request, "flags"))


@require_POST
def note(request: HttpRequest, pk: int) -> HttpResponse:
    save_flag_note(get_object_or_404(Flag, pk=pk), **cleaned(NoteForm(request.POST)), by=person(request))
    return HttpResponse(status=204)


@require_POST
def flag_by_hand(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    message = get_object_or_404(get_object_or_404(Session.objects.of_fleet(), pk=pk).messages, number=number)
    raise_manual_flag(message, **cleaned(ManualFlagForm(request.POST)), by=person(request))
    # From a flag's page, back to it, and so to its place among those being stepped through.
    if urlsplit(page := back(request, "fleet")).path.startswith(reverse("flags")):
        return redirect(f"{page}#step-{number}")
    return redirect("step", pk, number)

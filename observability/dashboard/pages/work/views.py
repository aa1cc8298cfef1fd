from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.models import Agent, Session
from agents.roster import lock_agents
from directives.models import Ruling, WorkKind
from observability.dashboard.links import back
from observability.dashboard.pages.agents.results import results_card
from observability.dashboard.pages.work.forms import RulingForm, TitleForm
from observability.dashboard.pages.work.page import WorkPage
from observability.dashboard.periods import LENGTHS, chosen_period
from observability.dashboard.refusals import RefusedError, cleaned
from observability.dashboard.requests import agent_at, paged, person
from observability.results.selections import Selection
from observability.results.tallies import RESULTS, WORK
from observability.results.work import results_in
from observability.reviews import rulings
from observability.scoring.backlog import backlog_of
from observability.scoring.models import Work


def _choices_for(request: HttpRequest, agent: Agent) -> dict[str, Any]:
    assigned = list(agent.directives.assigning_work().order_by("pk"))
    return {"agent": agent, "assigned": assigned, "editable": person(request).may_decide}


def work(request: HttpRequest, slug: str) -> HttpResponse:
    agent = agent_at(slug)
    backlog, sessions = backlog_of(agent), Session.objects.filter(agent=agent)
    period = chosen_period(request.GET, sessions) if "days" in request.GET else None
    span = (period.start, period.end) if period else (None, None)
    selection = Selection([agent.pk], period.start, period.end) if period else Selection([agent.pk])
    page = WorkPage(agent, selection, request.GET, span)
    context = {"work": page, "period": period, "lengths": LENGTHS, "backlog": backlog}
    return render(
        request, "work/work.html", context | results_card(agent, selection) | _choices_for(request, agent)
    )


def kind(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    outcomes = kind.work.select_related("session", "directive").order_by("-started_at", "-pk")
    counts = Selection([kind.agent_id]).total(WORK, *RESULTS, where=Q(kind=kind.pk))
    context: dict[str, Any] = {
        "kind": kind,
        "page": paged(request, outcomes, 25),
        "ruling": rulings.latest_ruling(kind),
        "results": results_in(counts),
    }
    return render(request, "work/kind.html", context | _choices_for(request, kind.agent))


@require_POST
def rule(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    sent = cleaned(RulingForm(request.POST, kind.agent))
    with transaction.atomic():
        lock_agents([kind.agent_id])
        # A second click, or a page left open, must not overturn a ruling unnoticed.
        if (latest := rulings.latest_ruling(kind)) and latest.pk != sent["seen"]:
            raise RefusedError(f"{latest.author} has just ruled that {latest}. Choose again to change that.")
        ruling = _rule_as_sent(request, kind, sent)
    return _tell(request, ruling)


@require_POST
def move_outcome(request: HttpRequest, pk: int) -> HttpResponse:
    outcome = get_object_or_404(Work, pk=pk)
    sent = cleaned(RulingForm(request.POST, outcome.session.agent))
    with transaction.atomic():
        ruling = _rule_as_sent(request, rulings.split_off(outcome), sent)
        Ruling.objects.filter(pk=ruling.pk).update(made_kind=True)
    return _tell(request, ruling, " Outcomes like it will follow in a moment.")


def _rule_as_sent(request: HttpRequest, kind: WorkKind, sent: dict[str, Any]) -> Ruling:
    by = person(request)
    if sent["directive"]:
        return rulings.rule_on(kind, Ruling.Choice.BELONGS, by=by, directive=sent["directive"])
    if sent["choice"] == "directive" and sent["command"]:
        return rulings.make_directive(kind, sent["command"], by=by)
    if sent["choice"] in ("", "directive", Ruling.Choice.BELONGS):
        raise RefusedError("Choose a directive, or write the new one first.")
    return rulings.rule_on(kind, sent["choice"], by=by)


def _tell(request: HttpRequest, ruling: Ruling, more: str = "") -> HttpResponse:
    messages.success(request, f"{ruling}.{more}", extra_tags=reverse("undo-ruling", args=[ruling.pk]))
    return redirect(back(request, reverse("work", args=[ruling.agent.slug])))


@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    ruling = get_object_or_404(Ruling, pk=pk)
    said, page, kind_pk = f"Undone: {ruling}.", reverse("work", args=[ruling.agent.slug]), ruling.kind_id
    rulings.undo_ruling(ruling, by=person(request))
    messages.success(request, said)
    return redirect(back(request, page) if WorkKind.objects.filter(pk=kind_pk).exists() else page)


@require_POST
def rename_kind(request: HttpRequest, pk: int) -> HttpResponse:
    kind = get_object_or_404(WorkKind, pk=pk)
    rulings.rename(
        kind, cleaned(TitleForm(request.POST, initial={"text": kind.title}))["text"], by=person(request)
    )
    return redirect(kind)

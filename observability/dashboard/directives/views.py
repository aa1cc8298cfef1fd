"""Listing, assigning, editing and previewing directives."""

from typing import Any

import django_filters
from django.contrib import messages
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.text import counted
from directives.actions import assign_directives, edit_directive, settle_directive_kind
from directives.models import Directive
from directives.terms import Terms
from observability.assistance.queries import open_drafts
from observability.celery import enqueue
from observability.dashboard.directives.forms import AssignForm, EditForm, KindForm, StateForm
from observability.dashboard.errors import cleaned
from observability.dashboard.filters import Filters, MineFilter, agent_filter
from observability.dashboard.forms import say_saved
from observability.dashboard.permissions import managers_only
from observability.dashboard.shortcuts import back, paged, person, posted
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE
from observability.results.targets import target_statuses
from observability.reviews.rules import rule_statuses
from observability.scoring.models import Preview
from observability.scoring.previews import request_preview
from observability.scoring.tasks import preview_directives


class DirectiveFilters(Filters):
    """The filters of the Directives page."""

    agent = agent_filter("agent")
    state = django_filters.ChoiceFilter(label="State", empty_label="Any", choices=Directive.State.choices)
    mine = MineFilter("agent")


def directives(request: HttpRequest) -> HttpResponse:
    filters = DirectiveFilters(
        request.GET, Directive.objects.order_by("agent__name", "state", "pk"), request=request
    )
    page = paged(request, filters.rows.select_related("agent"), 100)
    _count_sessions(page)
    context = {
        "filters": filters,
        "page": page,
        "doubtful": filters.rows.doubtful(),
        "drafts": open_drafts(page),
    }
    return render(request, "directives/directives.html", context)


def _count_sessions(page: Page[Any]) -> None:
    """Set counts and statuses on this page's directives. An annotation would count for all pages."""
    selection = Selection({directive.agent_id for directive in page})
    counted = selection.count(COVERAGE, "directive", only=("sessions", "cost"))
    served = {row["directive"]: (row["sessions"], row["cost"]) for row in counted}
    checks, targets = rule_statuses(page), target_statuses(page)
    for directive in page:
        directive.sessions, directive.cost_usd = served.get(directive.pk, (0, None))
        directive.check, directive.status = checks.get(directive.pk), targets.get(directive)


@managers_only
def assign(request: HttpRequest) -> HttpResponse:
    initial = {"agents": request.GET.getlist("agent"), "commands": request.GET.get("command")}
    form = AssignForm(posted(request), request.FILES or None, initial=initial)
    if not form.is_valid():
        return render(request, "directives/assign.html", {"form": form})
    made = assign_directives(form.assignments, by=person(request))
    rules = sum(directive.kind == Directive.Kind.AVOID for directive in made)
    which = f", {rules:,} of them {'rules' if rules > 1 else 'a rule'}" if rules else ""
    if len(made) == rules == 1:
        messages.success(request, "Assigned the rule.")
        return redirect("rule-form", made[0].pk)
    if len(made) == 1 and made[0].target:
        messages.success(request, "Assigned the target. See that it measures what you meant.")
        return redirect("target", made[0].pk)
    messages.success(request, f"Assigned {counted(len(made), 'directive')}{which}.")
    agents = {directive.agent for directive in made}
    return redirect("review", agents.pop().slug) if len(agents) == 1 else redirect("directives")


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    form = EditForm(posted(request), directive)
    if not form.is_valid():
        context = {"directive": directive, "form": form, "revisions": directive.revisions.order_by("-pk")}
        context["check"] = rule_statuses([directive]).get(pk)
        return render(request, "directives/edit.html", context)
    retroactive = form.cleaned_data["covers_past"]
    edit_directive(directive, form.changes(), by=person(request), retroactive=retroactive)
    say_saved(request, form, "Saved. Past sessions are being scored again." if retroactive else "Saved.")
    if "command" in form.changed_data and (judge := directive.judges.first()):
        messages.warning(request, "Its judge still asks the same question. See that this fits.")
        return redirect("edit-judge", judge.pk)
    if directive.rule and "command" in form.changed_data:
        messages.warning(
            request, "It is still checked by the form that was chosen for it. See that this fits."
        )
        return redirect("rule-form", pk)
    return redirect("directive", pk)


@require_POST
def set_state(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    edit_directive(
        directive, cleaned(StateForm(request.POST, initial={"state": directive.state})), by=person(request)
    )
    messages.success(request, f"The directive is now {directive.state}. Past scores stay as they were.")
    return redirect(back(request, "directives"))


@require_POST
def settle_kind(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    settle_directive_kind(
        directive,
        cleaned(KindForm(request.POST, initial={"kind": directive.kind}))["kind"],
        by=person(request),
    )
    messages.success(request, f"The directive is {directive.get_kind_display().lower()}.")
    return redirect(back(request, "directives"))


@require_POST
def try_out(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    editing = get_object_or_404(Directive, pk=pk) if pk else None
    form = EditForm(request.POST, editing) if editing else AssignForm(request.POST)
    return show_preview(request, form.drafts(), editing)


def show_preview(
    request: HttpRequest, drafts: list[tuple[str, Terms]], editing: Directive | None, hint: str = ""
) -> HttpResponse:
    """Hand what is being typed to a worker; the page then polls `preview`."""
    preview = request_preview(drafts, editing) if drafts else None
    if preview:
        enqueue(preview_directives, preview.pk)
    return render(request, "directives/preview.html", {"preview": preview, "hint": hint})


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "directives/preview.html", {"preview": Preview.objects.filter(pk=pk).first()})

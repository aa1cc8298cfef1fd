from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.text import counted
from directives.models import Directive
from observability.celery import ring
from observability.dashboard.guards import managers_only
from observability.dashboard.links import back
from observability.dashboard.pages.directives.filters import DirectiveFilters
from observability.dashboard.pages.directives.forms import AssignForm, EditForm, KindForm, StateForm
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import paged, person, posted
from observability.dashboard.staleness import say_saved
from observability.managing import directives as managing
from observability.reviews.breaches import sessions_breaking
from observability.scoring.models import Coverage, Preview
from observability.scoring.previews import request_preview
from observability.scoring.tasks import preview_directives


def directives(request: HttpRequest) -> HttpResponse:
    filters = DirectiveFilters(
        request.GET, Directive.objects.order_by("agent__name", "state", "pk"), request=request
    )
    page = paged(request, filters.rows.select_related("agent"), 100)
    _count_sessions(page)
    context = {"filters": filters, "page": page, "doubtful": filters.rows.doubtful()}
    return render(request, "directives.html", context)


def _count_sessions(page: Page[Any]) -> None:
    """For this page alone: an annotation would count for every directive listed."""
    served = Coverage.objects.filter(directive__in=list(page)).values_list("directive")
    counts = dict(served.annotate(Count("pk")))
    broken = sessions_breaking(list(page))
    for directive in page:
        directive.sessions = counts.get(directive.pk, 0)
        directive.broken = broken.get(directive.pk, 0)


@managers_only
def assign(request: HttpRequest) -> HttpResponse:
    initial = {"agents": request.GET.getlist("agent"), "commands": request.GET.get("command")}
    form = AssignForm(posted(request), request.FILES or None, initial=initial)
    if not form.is_valid():
        return render(request, "directive_assign.html", {"form": form})
    made = managing.assign(form.assignments, by=person(request))
    to_avoid = sum(directive.kind == Directive.Kind.AVOID for directive in made)
    which = f", {to_avoid:,} to avoid" if to_avoid else ""
    messages.success(request, f"Assigned {counted(len(made), 'directive')}{which}.")
    agents = {directive.agent for directive in made}
    return redirect("review", agents.pop().slug) if len(agents) == 1 else redirect("directives")


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    form = EditForm(posted(request), directive)
    if not form.is_valid():
        context = {"directive": directive, "form": form, "revisions": directive.revisions.order_by("-pk")}
        return render(request, "directive_edit.html", context)
    retroactive = form.cleaned_data["covers_past"]
    managing.edit(directive, form.changes(), by=person(request), retroactive=retroactive)
    say_saved(request, form, "Saved. Past sessions are being scored again." if retroactive else "Saved.")
    return redirect("directive", pk)


@require_POST
def set_state(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    managing.edit(
        directive, cleaned(StateForm(request.POST, initial={"state": directive.state})), by=person(request)
    )
    messages.success(request, f"The directive is now {directive.state}. Past scores stay as they were.")
    return redirect(back(request, "directives"))


@require_POST
def settle_kind(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    managing.settle_kind(
        directive,
        cleaned(KindForm(request.POST, initial={"kind": directive.kind}))["kind"],
        by=person(request),
    )
    messages.success(request, f"The directive is {directive.get_kind_display().lower()}.")
    return redirect(back(request, "directives"))


@require_POST
def try_out(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """Hand what is being typed to a worker; the page then polls `preview`."""
    editing = get_object_or_404(Directive, pk=pk) if pk else None
    drafts = (EditForm(request.POST, editing) if editing else AssignForm(request.POST)).drafts()
    preview = request_preview(drafts, editing) if drafts else None
    if preview:
        ring(preview_directives, preview.pk)
    return render(request, "partials/preview.html", {"preview": preview})


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "partials/preview.html", {"preview": Preview.objects.filter(pk=pk).first()})

"""A rule's page: how it is checked, the form that changes that, and what it blocked."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from agents.readers.native import fingerprint
from directives.models import Directive
from directives.rules.form import Rule
from observability.assistance.drafts import open_drafts
from observability.dashboard.pages.directives.rule_form import RuleForm
from observability.dashboard.pages.directives.views import show_preview
from observability.dashboard.requests import person, posted
from observability.managing import directives as managing
from observability.reviews.rules import rule_statuses
from observability.scoring.backlog import backlog_of
from observability.scoring.rules import catalogue_of, forms_of
from observability.scoring.tools import toolbox_of

CALLS_PER_PAGE = 50


def _rule_at(pk: int) -> Directive:
    return get_object_or_404(Directive.objects.select_related("agent"), pk=pk, kind=Directive.Kind.AVOID)


def _digest(form: Rule | None) -> str:
    return fingerprint(form.model_dump(exclude={"block"})) if form else ""


def _form(sent: Any, directive: Directive) -> RuleForm:
    likeliest = directive.drafts.filter(command=directive.command).exclude(likeliest_tool="").first()
    proposed = next((one.terms.rule for one in open_drafts([directive])), None)
    shown = (
        forms_of([directive]).get(directive.pk)
        or proposed
        or (Rule(tools=[likeliest.likeliest_tool]) if likeliest else None)
    )
    return RuleForm(sent, directive, shown, catalogue_of(directive.agent_id, toolbox_of(directive.agent_id)))


def rule(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive, pk=pk)
    if directive.kind != Directive.Kind.AVOID:
        return redirect("directive", pk)
    form = _form(posted(request), directive)
    if not form.is_valid():
        check = rule_statuses([directive])[pk]
        backlog = backlog_of(directive.agent)
        is_coming = check.method == "waiting" and backlog.pending
        context = {
            "directive": directive,
            "form": form,
            "check": check,
            "exact_form": _digest(forms_of([directive]).get(pk)),
            "drafts": open_drafts([directive]),
            "is_coming": is_coming,
            "backlog": backlog,
        }
        return render(request, "rules/rule.html", context)
    retroactive = form.cleaned_data["covers_past"]
    changes = {"rule": form.rule} | ({"starts_at": None} if retroactive else {})
    managing.edit(directive, changes, by=person(request), retroactive=retroactive)
    messages.success(request, "Saved. Past sessions are being checked again." if retroactive else "Saved.")
    return redirect("rule-form", pk)


@require_POST
def fields(request: HttpRequest, pk: int) -> HttpResponse:
    """The form again, with the lists that suit what has been chosen so far."""
    form = _form(posted(request), _rule_at(pk))
    form.errors.clear()
    return render(request, "rules/fields.html", {"form": form})


@require_POST
def try_out(request: HttpRequest, pk: int) -> HttpResponse:
    directive = _rule_at(pk)
    return show_preview(
        request,
        _form(posted(request), directive).drafts(),
        directive,
        "Choose a tool, and fill in any condition.",
    )


@require_POST
def redraft(request: HttpRequest, pk: int) -> HttpResponse:
    managing.edit(_rule_at(pk), {"rule": None}, by=person(request), retroactive=True)
    messages.success(request, "It is drafted from its words again, for past sessions too.")
    return redirect("rule-form", pk)


@require_POST
def block(request: HttpRequest, pk: int) -> HttpResponse:
    """Switch blocking on or off. A draft becomes the rule's own form: what blocks must not change unseen."""
    directive = _rule_at(pk)
    form, blocks = forms_of([directive]).get(pk), request.POST.get("block") == "yes"
    if form is None or (blocks and _digest(form) != request.POST.get("seen")):
        messages.warning(request, "Nothing was changed: its exact form is not the one that you saw.")
    else:
        managing.edit(directive, {"rule": form.model_copy(update={"block": blocks})}, by=person(request))
        messages.success(request, "It blocks from now on." if blocks else "It no longer blocks.")
    return redirect("rule-form", pk)


def blocked_calls(request: HttpRequest, pk: int) -> HttpResponse:
    directive = get_object_or_404(Directive.objects.select_related("agent"), pk=pk)
    refusals = directive.refusals.select_related("session").order_by("-pk")
    first, last = (request.GET.get(end, "") for end in ("first", "last"))
    if first.isdecimal() and last.isdecimal():
        refusals = refusals.filter(pk__gte=first[:18], pk__lte=last[:18])
    page = Paginator(refusals, CALLS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "rules/blocked.html", {"directive": directive, "page": page})

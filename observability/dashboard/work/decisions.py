"""What a manager posts from the Work page: a ruling, a moved outcome, an undo or a new title."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.actions import lock_agents
from agents.models import Agent
from agents.work.descriptions import MAX_TITLE_LENGTH
from directives.models import Directive, Ruling, WorkKind
from directives.terms import MAX_COMMAND_LENGTH
from observability.dashboard.errors import RefusedError, cleaned
from observability.dashboard.forms import StaleGuard
from observability.dashboard.shortcuts import back, person
from observability.reviews import rulings
from observability.scoring.models import Work


class RulingForm(forms.Form):
    """A ruling on work. A `directive` says that it belongs there; the `choice` "directive" makes one."""

    choice = forms.ChoiceField(choices=[*Ruling.Choice.choices, ("directive", "")], required=False)
    directive = forms.ModelChoiceField(
        Directive.objects.none(),
        required=False,
        error_messages={"invalid_choice": "It no longer gives work to do."},
    )
    command = forms.CharField(required=False, max_length=MAX_COMMAND_LENGTH)
    # The kind's latest ruling when the page was shown.
    seen = forms.IntegerField(required=False)

    def __init__(self, sent: Any, agent: Agent) -> None:
        super().__init__(sent)
        directive = cast(forms.ModelChoiceField[Directive], self.fields["directive"])
        directive.queryset = agent.directives.filter(kind=Directive.Kind.DO)


class TitleForm(StaleGuard, forms.Form):
    """The title of a kind of work."""

    text = forms.CharField(label="Title", max_length=MAX_TITLE_LENGTH)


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

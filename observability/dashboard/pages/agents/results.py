"""What an agent's Overview and Work pages show of its results."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.fields import MAX_SCORE_NAME_LENGTH
from agents.models import Agent
from observability.dashboard.links import back
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import person
from observability.results.actions import say_direction
from observability.results.directions import directions_of
from observability.results.models import Better
from observability.results.records import Compared
from observability.results.scores import score_means
from observability.results.selections import Selection
from observability.results.targets import WEEKS_OF_TREND, targets_of
from observability.results.totals import totals_by_agent

COMPARISONS_SHOWN = 6


def results_card(agent: Agent, selection: Selection) -> dict[str, Any]:
    start, end = selection.start, selection.end
    compared = agent.comparisons.filter(end__gt=start, at__lt=end).reverse()[:COMPARISONS_SHOWN]
    scores = score_means(selection)
    directions = directions_of(agent.pk, [one.name for one in scores])
    return {
        "totals": totals_by_agent(selection)[agent.pk],
        "scores": [one.model_copy(update={"direction": directions[one.name]}) for one in scores],
        "targets": list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values()),
        "comparisons": list(map(Compared.model_validate, compared)),
    }


class DirectionForm(forms.Form):
    """Whether higher or lower is better for a score."""

    name = forms.CharField(max_length=MAX_SCORE_NAME_LENGTH)
    better = forms.ChoiceField(choices=Better.choices)


@require_POST
def score_direction(request: HttpRequest) -> HttpResponse:
    direction = say_direction(**cleaned(DirectionForm(request.POST)), by=person(request))
    messages.success(request, f"Saved: {direction}, for every agent. Comparisons will follow in a moment.")
    return redirect(back(request, reverse("fleet")))

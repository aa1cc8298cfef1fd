"""What an agent's Overview and Work pages show of its results."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from agents.fields import MAX_SCORE_NAME_LENGTH
from agents.models import Agent, Session
from observability.dashboard.links import back
from observability.dashboard.periods import Period
from observability.dashboard.refusals import cleaned
from observability.dashboard.requests import person
from observability.results.actions import say_direction
from observability.results.directions import directions_of
from observability.results.models import Better
from observability.results.records import Compared
from observability.results.scores import score_means
from observability.results.targets import WEEKS_OF_TREND, targets_of
from observability.results.totals import totals_between

COMPARISONS_SHOWN = 6
_ALL_TIME = datetime(1900, 1, 1, tzinfo=UTC), datetime(3100, 1, 1, tzinfo=UTC)


def results_card(agent: Agent, period: Period | None) -> dict[str, Any]:
    start, end = (period.start, period.end) if period else _ALL_TIME
    sessions = Session.objects.filter(agent=agent, started_at__gte=start, started_at__lt=end)
    compared = agent.comparisons.filter(end__gt=start, at__lt=end).reverse()[:COMPARISONS_SHOWN]
    scores = score_means(sessions)
    directions = directions_of(agent.pk, [one.name for one in scores])
    return {
        "totals": totals_between([agent.pk], start, end)[agent.pk],
        "scores": [one.model_copy(update={"direction": directions[one.name]}) for one in scores],
        "targets": list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values()),
        "comparisons": list(map(Compared.model_validate, compared)),
    }


class DirectionForm(forms.Form):
    name = forms.CharField(max_length=MAX_SCORE_NAME_LENGTH)
    better = forms.ChoiceField(choices=Better.choices)


@require_POST
def score_direction(request: HttpRequest) -> HttpResponse:
    direction = say_direction(**cleaned(DirectionForm(request.POST)), by=person(request))
    messages.success(request, f"Saved: {direction}, for every agent. Comparisons will follow in a moment.")
    return redirect(back(request, reverse("fleet")))

"""Shared filters for the list pages. Their state is in the URL, so any list can be linked to."""

from datetime import date
from typing import Any, cast

import django_filters
from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from agents.models import Agent
from observability.accounts.models import User
from observability.dashboard.periods import end_of, start_of
from observability.dashboard.shortcuts import person


class DayFilter(django_filters.DateFilter):
    """A filter from the start of a day (`gte`) or up to its end (`lt`), in the viewer's zone."""

    def __init__(self, field_name: str, lookup_expr: str, label: str) -> None:
        super().__init__(field_name, lookup_expr, label=label, widget=forms.DateInput({"type": "date"}))

    def filter(self, rows: QuerySet[Any], day: date | None) -> Any:
        return super().filter(rows, day and (start_of if self.lookup_expr == "gte" else end_of)(day))


def agent_filter(field_name: str) -> django_filters.ModelChoiceFilter:
    return django_filters.ModelChoiceFilter(
        field_name,
        queryset=Agent.objects.all(),
        to_field_name="slug",
        label="Agent",
        empty_label="All agents",
    )


class MineFilter(django_filters.BooleanFilter):
    """A checkbox that keeps only the rows of agents that the viewer manages."""

    def __init__(self, agent_field: str) -> None:
        super().__init__(f"{agent_field}__manager", label="My agents", widget=forms.CheckboxInput)

    def filter(self, rows: QuerySet[Any], wanted: bool | None) -> Any:
        return rows.filter(**{str(self.field_name): cast(Any, self).parent.request.user}) if wanted else rows


def chosen_agents(request: HttpRequest) -> QuerySet[Agent]:
    return Agent.objects.filter(manager=person(request)) if request.GET.get("mine") else Agent.objects.all()


class Filters(django_filters.FilterSet):
    """The base of every list page's filter set."""

    further: tuple[str, ...] = ()
    """The names of the filters that are folded away until one of them is in use."""

    @property
    def viewer(self) -> User:
        return person(cast(HttpRequest, self.request))

    @property
    def first_fields(self) -> list[forms.BoundField]:
        return [field for field in self.form.visible_fields() if field.name not in self.further]

    @property
    def further_fields(self) -> list[forms.BoundField]:
        return [self.form[name] for name in self.further]

    @property
    def goes_further(self) -> bool:
        return any(field.data for field in self.further_fields)

    @property
    def rows(self) -> Any:
        """The filtered rows, or none while a filter is invalid: the whole list would pass for them."""
        return self.qs if self.is_valid() else self.qs.none()

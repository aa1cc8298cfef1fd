"""The filters of the list pages. They live in the address, so any list can be linked to."""

from datetime import date
from typing import Any, cast

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from agents.models import Agent, Session, SessionQuerySet
from directives.models import Directive
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.links import person
from observability.dashboard.periods import end_of, start_of
from observability.reviews.evidence import frozen_sessions, not_yet_reviewed, sessions_about
from observability.reviews.models import Review
from observability.scoring import search
from observability.scoring.models import Flag, FlagQuerySet


class DayFilter(django_filters.DateFilter):
    """From the start of a day (`gte`) or up to its end (`lt`), in the viewer's zone."""

    def __init__(self, field_name: str, lookup_expr: str, label: str) -> None:
        super().__init__(field_name, lookup_expr, label=label, widget=forms.DateInput({"type": "date"}))

    def filter(self, rows: QuerySet[Any], day: date | None) -> Any:
        return super().filter(rows, day and (start_of if self.lookup_expr == "gte" else end_of)(day))


def _agent_filter(field_name: str) -> django_filters.ModelChoiceFilter:
    return django_filters.ModelChoiceFilter(
        field_name,
        queryset=Agent.objects.all(),
        to_field_name="slug",
        label="Agent",
        empty_label="All agents",
    )


class MineFilter(django_filters.BooleanFilter):
    """Only the rows of agents that the viewer manages."""

    def __init__(self, agent_field: str) -> None:
        super().__init__(f"{agent_field}__manager", label="My agents", widget=forms.CheckboxInput)

    def filter(self, rows: QuerySet[Any], wanted: bool | None) -> Any:
        return rows.filter(**{str(self.field_name): cast(Any, self).parent.request.user}) if wanted else rows


def chosen_agents(request: HttpRequest) -> QuerySet[Agent]:
    return Agent.objects.filter(manager=person(request)) if request.GET.get("mine") else Agent.objects.all()


class Filters(django_filters.FilterSet):
    @property
    def rows(self) -> Any:
        """Nothing while a filter is invalid: the whole list would pass for a filtered one."""
        return self.qs if self.is_valid() else self.qs.none()


class SessionFilters(Filters):
    q = django_filters.CharFilter(method="_search", label="Search", widget=forms.SearchInput)
    agent = _agent_filter("agent")
    show = django_filters.ChoiceFilter(
        method="_show",
        label="Show",
        empty_label="All sessions",
        choices=[("unmatched", "With unmatched work"), ("flagged", "Flagged"), ("failed", "Not scored")],
    )
    since = DayFilter("started_at", "gte", "From")
    until = DayFilter("started_at", "lt", "To")
    mine = MineFilter("agent")
    # These come only from the links behind counts.
    archived = django_filters.ChoiceFilter(method="_at_work", choices=[("no", "")], widget=forms.HiddenInput)
    after = django_filters.IsoDateTimeFilter("started_at", "gte", widget=forms.HiddenInput)
    before = django_filters.IsoDateTimeFilter("started_at", "lt", widget=forms.HiddenInput)
    review = django_filters.CharFilter(method="_in_review", widget=forms.HiddenInput)
    about = django_filters.CharFilter(method="_about", widget=forms.HiddenInput, strip=False)

    @property
    def completed_review(self) -> Review | None:
        pk = self.form["review"].data or ""
        return Review.objects.completed().filter(pk=int(pk[:18])).first() if pk.isdecimal() else None

    def _at_work(self, sessions: SessionQuerySet, *_: str) -> SessionQuerySet:
        return sessions.filter(agent__archived_at=None)

    def _search(self, sessions: SessionQuerySet, _: str, words: str) -> SessionQuerySet:
        return search.mentioning(sessions, words)

    def _show(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if which == "failed":
            return sessions.filter(state=Session.State.FAILED)
        return search.flagged(sessions, True) if which == "flagged" else sessions_about(sessions, which)

    def _in_review(self, sessions: SessionQuerySet, _: str, which: str) -> SessionQuerySet:
        if review := self.completed_review:
            return frozen_sessions(sessions, review, self.form["about"].data or "")
        return not_yet_reviewed(sessions) if which == "open" else sessions.none()

    def _about(self, sessions: SessionQuerySet, _: str, about: str) -> SessionQuerySet:
        return sessions if self.completed_review else sessions_about(sessions, about)


class FlagFilters(Filters):
    agent = _agent_filter("session__agent")
    kind = django_filters.ChoiceFilter(
        label="Kind", empty_label="All kinds", choices=[(name, kind.title) for name, kind in KINDS.items()]
    )
    severity = django_filters.ChoiceFilter(
        label="Severity", empty_label="Any", choices=[(name, name.title()) for name in SEVERITIES]
    )
    state = django_filters.ChoiceFilter(
        method="_in_state", label="State", empty_label=None, choices=[*Flag.State.choices, ("all", "All")]
    )
    since = DayFilter("session__started_at", "gte", "From")
    until = DayFilter("session__started_at", "lt", "To")
    mine = MineFilter("session__agent")
    review = django_filters.ChoiceFilter(
        method="_unreviewed", choices=[("open", "")], widget=forms.HiddenInput
    )

    def _in_state(self, flags: FlagQuerySet, _: str, state: str) -> FlagQuerySet:
        return flags if state == "all" else flags.filter(state=state)

    def _unreviewed(self, flags: FlagQuerySet, *_: str) -> FlagQuerySet:
        return flags.filter(Exists(not_yet_reviewed(Session.objects.filter(pk=OuterRef("session")))))


def flag_filters(request: HttpRequest, *ignored: str) -> FlagFilters:
    """The open flags, unless the address asks for others."""
    chosen = {name: value for name, value in request.GET.items() if value and name not in ignored}
    return FlagFilters({"state": Flag.State.OPEN, **chosen}, Flag.objects.not_withdrawn(), request=request)


class DirectiveFilters(Filters):
    agent = _agent_filter("agent")
    state = django_filters.ChoiceFilter(label="State", empty_label="Any", choices=Directive.State.choices)
    mine = MineFilter("agent")

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, QueryDict

from agents.models import Agent, Session
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.filters import DayFilter, Filters, MineFilter, agent_filter
from observability.reviews.evidence import not_yet_reviewed
from observability.scoring.models import Flag, FlagQuerySet


class FlagFilters(Filters):
    agent = agent_filter("session__agent")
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

    # A kind of work's `pk`, or "other" and those of the kinds to leave out: "other-4-9".
    work = django_filters.CharFilter(method="_of_work", widget=forms.HiddenInput)

    @property
    def row(self) -> tuple[Agent, str] | None:
        """The agent and kind, where both are chosen. The future of one kind of work takes a ruling."""
        chosen = self.form.cleaned_data if self.is_valid() else {}
        chosen = {} if chosen.get("work") else chosen
        return (chosen["agent"], chosen["kind"]) if chosen.get("agent") and chosen.get("kind") else None

    def _in_state(self, flags: FlagQuerySet, _: str, state: str) -> FlagQuerySet:
        return flags if state == "all" else flags.filter(state=state)

    def _of_work(self, flags: FlagQuerySet, _: str, work: str) -> FlagQuerySet:
        pks = [int(part[:18]) for part in work.split("-") if part.isdecimal()]
        own, among = flags.with_work(), Q(work_kind__in=pks)
        return own.exclude(among) if work.startswith("other") else own.filter(among)

    def _unreviewed(self, flags: FlagQuerySet, *_: str) -> FlagQuerySet:
        return flags.filter(Exists(not_yet_reviewed(Session.objects.filter(pk=OuterRef("session")))))


def flag_filters(request: HttpRequest, *ignored: str, query: QueryDict | None = None) -> FlagFilters:
    """The open flags, unless the address asks for others."""
    given = request.GET if query is None else query
    chosen = {name: value for name, value in given.items() if value and name not in ignored}
    return FlagFilters({"state": Flag.State.OPEN, **chosen}, Flag.objects.not_withdrawn(), request=request)

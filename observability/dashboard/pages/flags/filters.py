from collections.abc import Iterable
from datetime import datetime

import django_filters
from django import forms
from django.db.models import Exists, F, OuterRef, Q
from django.http import HttpRequest, QueryDict

from agents.models import Agent, Session
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.filters import DayFilter, Filters, MineFilter, agent_filter
from observability.dashboard.periods import end_of, start_of
from observability.results.selections import EARLIEST, LATEST, Selection
from observability.results.tallies import FLAGS, Row, grouped
from observability.reviews.evidence import not_yet_reviewed
from observability.scoring.models import Flag, FlagQuerySet
from observability.scoring.planning import unindexed


class FlagFilters(Filters):
    """The filters of the Flags page."""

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

    def selection(self) -> Selection:
        """The sessions that are looked at. The filters must be valid."""
        chosen = self.form.cleaned_data
        agents = Agent.everyone.filter(Q(pk=chosen["agent"].pk) if chosen["agent"] else Q())
        return Selection(
            agents.filter(manager=self.viewer) if chosen["mine"] else agents,
            start_of(chosen["since"]) if chosen["since"] else EARLIEST,
            end_of(chosen["until"]) if chosen["until"] else LATEST,
            unreviewed=bool(chosen["review"]),
        )

    def count(self, *by: str, only: Iterable[str] = (), since: datetime = EARLIEST) -> list[Row]:
        """The tally of the flags that are listed."""
        if not self.is_valid():
            return []
        chosen = self.form.cleaned_data
        if chosen["severity"]:  # The stored tallies do not tell these apart.
            listed = self.rows.filter(session__started_at__gte=since)
            rows = listed.with_work().annotate(agent=F("session__agent"))
            figures = {name: FLAGS.figures[name] for name in only} | {"firsts": FLAGS.figures["sessions"]}
            return grouped(rows, {key: key for key in by}, figures)
        where = Q(standing__in=Flag.State.values if chosen["state"] == "all" else [chosen["state"]])
        where &= Q(kind=chosen["kind"]) if chosen["kind"] else Q()
        where &= _of_work(chosen["work"]) if chosen["work"] else Q()
        return self.selection().between(since).count(FLAGS, *by, only=only, where=where)

    def total(self, since: datetime = EARLIEST) -> int:
        return sum(row["flags"] or 0 for row in self.count(only=["flags"], since=since))

    def _in_state(self, flags: FlagQuerySet, _: str, state: str) -> FlagQuerySet:
        if state == Flag.State.OPEN:  # As most are.
            return flags.filter(unindexed(state=state))
        return flags if state == "all" else flags.filter(state=state)

    def _of_work(self, flags: FlagQuerySet, _: str, work: str) -> FlagQuerySet:
        return flags.with_work().filter(_of_work(work))

    def _unreviewed(self, flags: FlagQuerySet, *_: str) -> FlagQuerySet:
        return flags.filter(Exists(not_yet_reviewed(Session.objects.filter(pk=OuterRef("session")))))


def _of_work(work: str) -> Q:
    among = Q(work_kind__in=[int(part[:18]) for part in work.split("-") if part.isdecimal()])
    return ~among if work.startswith("other") else among


def flag_filters(request: HttpRequest, *ignored: str, query: QueryDict | None = None) -> FlagFilters:
    """The open flags, unless the address asks for others."""
    given = request.GET if query is None else query
    chosen = {name: value for name, value in given.items() if value and name not in ignored}
    return FlagFilters({"state": Flag.State.OPEN, **chosen}, Flag.objects.not_withdrawn(), request=request)

"""The flags that a page lists: their filters, their rows and a flag's position among them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, F, Max, OuterRef, Q
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from agents.models import Agent, Session
from directives.models import WorkKind
from observability.analysis.flags import KINDS, SEVERITIES
from observability.dashboard.filters import DayFilter, Filters, MineFilter, agent_filter
from observability.dashboard.periods import end_of, start_of
from observability.results.selections import EARLIEST, LATEST, Selection
from observability.results.tallies import FLAGS, SESSIONS, Row, grouped
from observability.reviews.queries import not_yet_reviewed
from observability.scoring.models import Flag, FlagQuerySet
from observability.scoring.query_plans import Among, unindexed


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
        """The chosen agent and kind of flag. None for one kind of work, whose future takes a ruling."""
        chosen = self.form.cleaned_data if self.is_valid() else {}
        chosen = {} if chosen.get("work") else chosen
        return (chosen["agent"], chosen["kind"]) if chosen.get("agent") and chosen.get("kind") else None

    def selection(self) -> Selection:
        """The sessions that the filters cover. The filters must be valid."""
        chosen = self.form.cleaned_data
        agents = Agent.everyone.filter(Q(pk=chosen["agent"].pk) if chosen["agent"] else Q())
        return Selection(
            agents.filter(manager=self.viewer) if chosen["mine"] else agents,
            start_of(chosen["since"]) if chosen["since"] else EARLIEST,
            end_of(chosen["until"]) if chosen["until"] else LATEST,
            unreviewed=bool(chosen["review"]),
        )

    def count(self, *by: str, only: Iterable[str] = (), since: datetime = EARLIEST) -> list[Row]:
        """Count the listed flags, grouped by the given keys."""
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
    """The request's flag filters, which default to the open flags."""
    given = request.GET if query is None else query
    chosen = {name: value for name, value in given.items() if value and name not in ignored}
    return FlagFilters({"state": Flag.State.OPEN, **chosen}, Flag.objects.not_withdrawn(), request=request)


@dataclass(frozen=True)
class FlagRow:
    """Similar flags as one row: one agent, one kind of flag and, if off mission, one kind of work."""

    agent_name: str
    agent_slug: str
    kind: str
    severity: str
    flags: int
    rate: float
    """The share of the agent's sessions, in the dates chosen, that have such a flag."""
    last_at: datetime
    example: str
    work: str | None = None
    """The value of the `work` filter that selects this row."""
    work_title: str = ""

    @property
    def key(self) -> str:
        return "-".join(filter(None, (self.agent_slug, self.kind, self.work)))

    @property
    def title(self) -> str:
        return KINDS[self.kind].title


def flag_rows(filters: FlagFilters) -> list[FlagRow]:
    """The listed flags grouped into rows: the worst first, and among equals the most frequent."""
    chosen = filters.form.cleaned_data if filters.is_valid() else {}
    # A session with flags in two states is one session.
    having = "firsts" if chosen.get("state") == "all" else "sessions"
    counted = filters.count(
        "agent", "kind", "work_kind", only=("flags", having, "worst", "last_at", "newest")
    )
    if not counted:
        return []
    groups = _with_rare_work_together([one | {"sessions": one[having]} for one in counted], chosen["work"])
    agents = {pk: names for pk, *names in Agent.everyone.values_list("pk", "name", "slug")}
    titles = dict(
        WorkKind.objects.filter(pk__in=[one["work_kind"] for one in groups]).values_list("pk", "title")
    )
    totals = filters.selection().by_agent(SESSIONS, "sessions")
    reasons = dict(
        Flag.objects.filter(pk__in=[group["newest"] for group in groups]).values_list("pk", "reason")
    )
    rows = [
        FlagRow(
            agent_name=agents[group["agent"]][0],
            agent_slug=agents[group["agent"]][1],
            kind=group["kind"],
            severity=SEVERITIES[group["worst"]],
            flags=group["flags"],
            rate=group["sessions"] / totals.get(group["agent"], group["flags"]),
            last_at=group["last_at"],
            example=reasons.get(group["newest"], ""),
            work=group["work"],
            work_title=titles.get(group["work_kind"], ""),
        )
        for group in groups
    ]
    return sorted(
        rows, key=lambda row: (-SEVERITIES.index(row.severity), -row.rate, row.agent_name, row.kind)
    )


def _with_rare_work_together(groups: list[Any], chosen: str | None) -> list[Any]:
    """Merge the kinds of work that have only one flag, or a hundred of those would be a hundred rows."""
    own = [
        one for one in groups if one["work_kind"] and (one["flags"] > 1 or str(one["work_kind"]) == chosen)
    ]
    own = [] if (chosen or "").startswith("other") else own
    apart = set(map(id, own))
    rest: dict[tuple[int, str], Any] = {}
    for group in (one for one in groups if id(one) not in apart):
        joined = rest.setdefault((group["agent"], group["kind"]), group)
        if joined is not group:
            joined |= {name: joined[name] + group[name] for name in ("flags", "sessions")}
            joined |= {name: max(joined[name], group[name]) for name in ("worst", "last_at", "newest")}
    works = defaultdict(list)
    for one in sorted(own, key=lambda one: one["work_kind"]):
        works[one["agent"], one["kind"]].append(str(one["work_kind"]))
    for key, group in rest.items():
        others = works[key]
        group |= {"work": chosen or ("-".join(["other", *others]) if others else None), "work_kind": 0}
    return [*rest.values(), *(one | {"work": str(one["work_kind"])} for one in own)]


@dataclass(frozen=True)
class Position:
    """A flag's position in a filtered list. It has neighbours even after a decision takes it out."""

    number: int | None
    """From 1; None where the filter no longer lists it."""
    total: int
    previous: Flag | None
    next: Flag | None


def in_order(flags: FlagQuerySet) -> FlagQuerySet:
    return flags.order_by("-session__started_at", "-pk")


def nearest(flags: FlagQuerySet, when: datetime | None = None, count: int = 1) -> FlagQuerySet:
    """Narrow flags to those near `when` or the latest session, if `count` are there. Sorting all is slow."""
    when = when or Session.objects.aggregate(at=Max("started_at"))["at"] or timezone.now()
    for reach in (timedelta(hours=1), timedelta(days=2)):
        close = flags.filter(
            Among("session", Session.objects.filter(started_at__range=(when - reach, when + reach)))
        )
        if close[count - 1 :].exists():
            return close
    return flags


def newest(filters: FlagFilters) -> Flag | None:
    return nearest(in_order(filters.rows)).first()


def position_of(flag: Flag, filters: FlagFilters) -> Position:
    when, listed = flag.session.started_at, in_order(filters.rows)
    newer = Q(session__started_at__gt=when) | Q(session__started_at=when, pk__gt=flag.pk)
    number = None
    if listed.filter(pk=flag.pk).exists():
        tied = listed.filter(Among("session", Session.objects.filter(started_at=when)), pk__gte=flag.pk)
        number = filters.total(since=when + timedelta.resolution) + tied.count()
    before, after = listed.filter(newer).reverse(), listed.exclude(newer).exclude(pk=flag.pk)
    total = filters.total()
    # To find that there is none would read every flag.
    previous = None if number == 1 else nearest(before, when).first()
    return Position(number, total, previous, None if number == total else nearest(after, when).first())

"""Reading the tallies: how pages count sessions and their work without visiting each one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import groupby
from operator import add, itemgetter
from typing import Any, NamedTuple

from django.db.models import Aggregate, Case, F, Max, Min, Q, QuerySet, Sum, When
from django.db.models.expressions import RawSQL

from agents.models import Agent, Session, SessionQuerySet
from observability.results.models import DailyTotal
from observability.results.tallies import REVIEWED, SESSIONS, Row, Tally, grouped

DAY = timedelta(days=1)
EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(3100, 1, 1, tzinfo=UTC)
# With more ranges of stale days than this, as during an import, one range covers them all.
_MOST_RANGES = 60
_MERGES: Mapping[type, Any] = {Min: min, Max: max}

Agents = QuerySet[Agent] | Collection[int]
DayRange = tuple[date, date]
"""A first day, and the day after the last."""


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


class _Sources(NamedTuple):
    """Where a selection's counts come from: a filter on a tally's stored rows, and one on sessions."""

    days: Q | None
    sessions: Q | None


@dataclass(frozen=True)
class Selection:
    """Some agents' sessions over a period, and the way to count anything about them.

    `Selection([agent.pk]).count(WORK, "kind")` gives a row of figures for each kind of work. Whole days are
    read from the tally's table. Stale days and parts of days are counted from sessions, with equal results.
    """

    agents: Agents
    start: datetime = EARLIEST
    end: datetime = LATEST
    unreviewed: bool = False
    """Keep only the sessions that no completed 1:1 holds."""
    received_by: datetime | None = None
    cuts: Sequence[datetime] = ()
    """Moments that cut the period into parts. Each counted row then has the number of its `part`."""

    def count(
        self, tally: Tally, *by: str, only: Iterable[str] = (), where: Q | None = None, **derived: Any
    ) -> list[Row]:
        """A tally's figures, or `only` some, grouped `by` its keys and by expressions `derived` from them."""
        figures = {name: tally.figures[name] for name in only or tally.figures}
        keys, where = {name: name for name in by} | derived, where or Q()
        rows = self._read_days(tally, keys, figures, where) + self._count_sessions(
            tally, keys, figures, where
        )
        return merge_rows(tally, rows, *keys, *(["part"] if self.cuts else []))

    def total(self, tally: Tally, *only: str, where: Q | None = None) -> Row:
        """A tally's figures in one row. With nothing to count, a count is 0 and others may be None."""
        (row,) = self.count(tally, only=only, where=where)
        nothing = {name: tally.figures[name].empty_result_set_value for name in row}
        return {name: nothing[name] if value is None else value for name, value in row.items()}

    def start_of(self, place: int) -> datetime:
        """When the session started that has `place` sessions before it."""
        for row in sorted(self.count(SESSIONS, "day", only=["sessions"]), key=itemgetter("day")):
            if place < row["sessions"]:
                later = self.between(midnight(row["day"])).sessions.in_order()
                return later.values_list("started_at", flat=True)[place:].first() or self.end
            place -= row["sessions"]
        return self.end

    def by_agent(self, tally: Tally, figure: str, where: Q | None = None) -> dict[int, int]:
        return {row["agent"]: row[figure] for row in self.count(tally, "agent", only=[figure], where=where)}

    def between(self, start: datetime = EARLIEST, end: datetime = LATEST) -> "Selection":
        return replace(self, start=max(start, self.start), end=min(end, self.end))

    @cached_property
    def agent_pks(self) -> list[int]:
        own = self.agents
        return list(own.order_by().values_list("pk", flat=True) if isinstance(own, QuerySet) else own)

    @property
    def sessions(self) -> SessionQuerySet:
        return Session.objects.filter(self.condition)

    @property
    def condition(self) -> Q:
        """The filter on `Session` that picks these sessions."""
        return _of_agents(self.agent_pks) & _during(self.start, self.end) & self._other_filters

    @property
    def _other_filters(self) -> Q:
        received = Q(received_at__lte=self.received_by) if self.received_by else Q()
        return received & ~REVIEWED if self.unreviewed else received

    def _read_days(self, tally: Tally, keys: Row, figures: Mapping[str, Aggregate], where: Q) -> list[Row]:
        if not (days := self._sources.days):
            return []
        stored = tally.table._default_manager.filter(days, where)
        if self.unreviewed:
            stored = stored.filter(DailyTotal.is_unreviewed())
        over_days = {
            name: (type(one) if type(one) in _MERGES else Sum)(name) for name, one in figures.items()
        }
        return grouped(stored, keys | _part("day", list(map(day_of, self.cuts))), over_days)

    def _count_sessions(
        self, tally: Tally, keys: Row, figures: Mapping[str, Aggregate], where: Q
    ) -> list[Row]:
        if not (sessions := self._sources.sessions):
            return []
        rows = tally.rows(sessions, self._other_filters).filter(where)
        return grouped(rows, keys | _part(tally.started_at, self.cuts), figures)

    @cached_property
    def _sources(self) -> _Sources:
        """Split the period between stored days and sessions. This is done once, so that no day is in both."""
        first, last = day_of(self.start - timedelta.resolution) + DAY, day_of(self.end)
        own = _of_agents(self.agent_pks)
        if first >= last or self.received_by:
            return _Sources(None, own & _during(self.start, self.end))
        whole_days = days = own & Q(day__gte=first, day__lt=last)
        ends = ((self.start, midnight(first)), (midnight(last), self.end))
        sessions = [own & _during(since, until) for since, until in ends if since < until]
        for day in map(day_of, self.cuts):
            sessions.append(own & _during(max(self.start, midnight(day)), min(self.end, midnight(day + DAY))))
            days &= ~Q(day=day)
        partly_reviewed = Q(reviewed__gt=0, reviewed__lt=F("sessions")) if self.unreviewed else Q()
        unusable = DailyTotal.objects.filter(whole_days, DailyTotal.UNUSABLE | partly_reviewed)
        for (since, until), agents in _day_ranges(unusable.values_list("agent", "day")).items():
            sessions.append(Q(agent__in=agents) & _during(midnight(since), midnight(until)))
            days &= ~Q(agent__in=agents, day__gte=since, day__lt=until)
        return _Sources(days, Q(*sessions, _connector=Q.OR) or None)


def merge_rows(tally: Tally, rows: Iterable[Row], *by: str) -> list[Row]:
    """Merge the rows that agree on the keys `by`: sums are added, and the least or greatest is kept."""
    ways = {name: _MERGES.get(type(figure), add) for name, figure in tally.figures.items()}
    found: dict[tuple[Any, ...], Row] = {}
    for row in rows:
        if (whole := found.get(key := tuple(row[name] for name in by))) is None:
            found[key] = dict(row)
            continue
        for name, value in row.items():
            if name in ways and value is not None:
                whole[name] = value if whole[name] is None else ways[name](whole[name], value)
    return list(found.values())


def _of_agents(pks: Collection[int]) -> Q:
    """A filter on agents, written out since Django is slow to prepare hundreds of parameters."""
    return Q(agent__in=RawSQL(", ".join(f"{pk:d}" for pk in pks), []) if len(pks) > 1 else pks)


def _part(field: str, cuts: Sequence[date]) -> dict[str, Case]:
    before = [When(Q((f"{field}__lt", cut)), then=place) for place, cut in enumerate(cuts)]
    return {"part": Case(*before, default=len(cuts))} if cuts else {}


def _during(start: datetime, end: datetime) -> Q:
    return Q(started_at__gte=start, started_at__lt=end)


def _day_ranges(days: Iterable[tuple[int, date]]) -> dict[DayRange, list[int]]:
    """Gather (agent, day) pairs into ranges of consecutive days, each with its agents."""
    found = defaultdict(list)
    for (agent, _), run in groupby(enumerate(sorted(days)), lambda at: (at[1][0], at[1][1] - DAY * at[0])):
        own = [day for _, (_, day) in run]
        found[own[0], own[-1] + DAY].append(agent)
    if len(found) <= _MOST_RANGES:
        return found
    whole = min(first for first, _ in found), max(last for _, last in found)
    return {whole: sorted({agent for agents in found.values() for agent in agents})}

"""Some agents' sessions over a period, counted from the stored tallies wherever those are current."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import groupby
from operator import add, itemgetter
from typing import Any

from django.db.models import Case, F, Max, Min, Q, QuerySet, Sum, When
from django.db.models.expressions import RawSQL

from agents.models import Agent, Session, SessionQuerySet
from observability.results.models import DailyTotal
from observability.results.tallies import REVIEWED, SESSIONS, Row, Tally, grouped

DAY = timedelta(days=1)
EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(3100, 1, 1, tzinfo=UTC)
# With more runs of stale days than this, as during an import, they are counted as one run.
_MOST_RUNS = 60
_JOINED: Mapping[type, Any] = {Min: min, Max: max}

Agents = QuerySet[Agent] | Collection[int]
Run = tuple[date, date]
"""A first day, and the day after the last."""


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


@dataclass(frozen=True)
class Selection:
    """Only stale days, and the parts of days at either end, are counted from their sessions."""

    agents: Agents
    start: datetime = EARLIEST
    end: datetime = LATEST
    unreviewed: bool = False
    """Only those that no completed 1:1 holds."""
    received_by: datetime | None = None
    cuts: Sequence[datetime] = ()
    """Moments inside it, in order. Rows are then also counted by `part`: how many of these they follow."""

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
        return _of_agents(self.agent_pks) & _during(self.start, self.end) & self._narrowing

    @property
    def _narrowing(self) -> Q:
        received = Q(received_at__lte=self.received_by) if self.received_by else Q()
        return received & ~REVIEWED if self.unreviewed else received

    @cached_property
    def _parts(self) -> tuple[Q | None, Q | None]:
        """What to take from stored rows, and what from sessions. Read once, so that no day is in both."""
        first, last = day_of(self.start - timedelta.resolution) + DAY, day_of(self.end)
        own = _of_agents(self.agent_pks)
        if first >= last or self.received_by:
            return None, own & _during(self.start, self.end)
        stored = own & Q(day__gte=first, day__lt=last)
        days, stale = DailyTotal.objects.filter(stored), DailyTotal.UNUSABLE
        unusable = stale | Q(reviewed__gt=0, reviewed__lt=F("sessions")) if self.unreviewed else stale
        runs = _runs(days.filter(unusable).values_list("agent", "day"))
        edges = ((self.start, midnight(first)), (midnight(last), self.end))
        uncounted = [own & _during(since, until) for since, until in edges if since < until]
        for day in map(day_of, self.cuts):
            uncounted.append(
                own & _during(max(self.start, midnight(day)), min(self.end, midnight(day + DAY)))
            )
            stored &= ~Q(day=day)
        for (since, until), agents in runs.items():
            uncounted.append(Q(agent__in=agents) & _during(midnight(since), midnight(until)))
            stored &= ~Q(agent__in=agents, day__gte=since, day__lt=until)
        return stored, Q(*uncounted, _connector=Q.OR) or None

    def count(
        self, tally: Tally, *by: str, only: Iterable[str] = (), where: Q | None = None, **derived: Any
    ) -> list[Row]:
        """Its figures, or `only` some, for each value of the keys `by` and of expressions over its keys."""
        figures = {name: tally.figures[name] for name in only or tally.figures}
        keys, (stored, uncounted) = {name: name for name in by} | derived, self._parts
        rows = []
        if stored:
            kept = tally.table._default_manager.filter(stored, where or Q())
            if self.unreviewed:
                kept = kept.filter(DailyTotal.is_unreviewed())
            again = {
                name: (type(one) if type(one) in _JOINED else Sum)(name) for name, one in figures.items()
            }
            rows += grouped(kept, keys | _part("day", list(map(day_of, self.cuts))), again)
        if uncounted:
            fresh = tally.rows(uncounted, self._narrowing).filter(where or Q())
            rows += grouped(fresh, keys | _part(tally.started_at, self.cuts), figures)
        return joined(tally, rows, *keys, *["part"] * bool(self.cuts))

    def total(self, tally: Tally, *only: str, where: Q | None = None) -> Row:
        """Over no rows, a count is 0 and any other figure is its default or None."""
        (row,) = self.count(tally, only=only, where=where)
        nothing = {name: tally.figures[name].empty_result_set_value for name in row}
        return {name: nothing[name] if value is None else value for name, value in row.items()}

    def start_of(self, place: int) -> datetime:
        """Of the session that has so many before it."""
        for row in sorted(self.count(SESSIONS, "day", only=["sessions"]), key=itemgetter("day")):
            if place < row["sessions"]:
                later = self.between(midnight(row["day"])).sessions.in_order()
                return later.values_list("started_at", flat=True)[place:].first() or self.end
            place -= row["sessions"]
        return self.end

    def by_agent(self, tally: Tally, figure: str, where: Q | None = None) -> dict[int, int]:
        return {row["agent"]: row[figure] for row in self.count(tally, "agent", only=[figure], where=where)}


def joined(tally: Tally, rows: Iterable[Row], *by: str) -> list[Row]:
    """One row for each value of these keys."""
    ways = {name: _JOINED.get(type(figure), add) for name, figure in tally.figures.items()}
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
    """Spelled out, since Django would prepare each of hundreds of parameters in every query."""
    return Q(agent__in=RawSQL(", ".join(f"{pk:d}" for pk in pks), []) if len(pks) > 1 else pks)


def _part(field: str, cuts: Sequence[date]) -> dict[str, Case]:
    before = [When(Q((f"{field}__lt", cut)), then=place) for place, cut in enumerate(cuts)]
    return {"part": Case(*before, default=len(cuts))} if cuts else {}


def _during(start: datetime, end: datetime) -> Q:
    return Q(started_at__gte=start, started_at__lt=end)


def _runs(days: Iterable[tuple[int, date]]) -> dict[Run, list[int]]:
    """Each run of days, with the agents that have it."""
    found = defaultdict(list)
    for (agent, _), run in groupby(enumerate(sorted(days)), lambda at: (at[1][0], at[1][1] - DAY * at[0])):
        own = [day for _, (_, day) in run]
        found[own[0], own[-1] + DAY].append(agent)
    if len(found) <= _MOST_RUNS:
        return found
    whole = min(first for first, _ in found), max(last for _, last in found)
    return {whole: sorted({agent for agents in found.values() for agent in agents})}

"""Sessions added up: from their own rows, or over a period from the stored daily totals."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, time, timedelta
from operator import add
from typing import Any

from django.db.models import Case, Count, F, FloatField, Q, QuerySet, Sum, When
from django.db.models.functions import NullIf
from django.utils import timezone

from agents.fields import ENDINGS
from agents.models import Agent, Session
from observability.results.models import DailyTotal

DAY = timedelta(days=1)
# With more stale days than this, as during an import, it is quicker to count the whole period.
_MOST_STALE_DAYS = 30

Agents = QuerySet[Agent] | Collection[int]


@dataclass(frozen=True)
class Totals:
    """Each share and cost is of the sessions for which it is known, and None where there are none."""

    sessions: int = 0
    done: int = 0
    declined: int = 0
    handed_over: int = 0
    failed: int = 0
    pushback: int = 0
    no_pushback: int = 0
    outcomes: int = 0
    """Those that were surely on or off mission."""
    served: int = 0
    priced: int = 0
    """Sessions whose cost is known."""
    priced_done: int = 0
    cost: float = 0
    cost_of_ended: float = 0
    """Of the sessions whose ending is known."""
    unassigned_cost: float = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*map(add, vars(self).values(), vars(other).values()))

    @property
    def ended(self) -> int:
        return self.done + self.declined + self.handed_over + self.failed

    @property
    def untold(self) -> int:
        return self.sessions - self.ended

    def fraction(self, measure: str) -> tuple[float, int]:
        """The amount of a target's measure, and how many it is out of."""
        others = {
            "pushback": (self.pushback, self.pushback + self.no_pushback),
            "on_mission": (self.served, self.outcomes),
            "cost": (self.cost, self.priced),
        }
        return others.get(measure) or (getattr(self, measure), self.ended)

    @property
    def means(self) -> dict[str, float | None]:
        fractions = {name: self.fraction(name) for name in (*ENDINGS, "pushback", "on_mission", "cost")}
        return {name: amount / count if count else None for name, (amount, count) in fractions.items()}

    @property
    def spent(self) -> float | None:
        return self.cost if self.priced else None

    @property
    def unpriced(self) -> int:
        return self.sessions - self.priced

    @property
    def unassigned_spend(self) -> float | None:
        return self.unassigned_cost if self.priced and self.outcomes else None

    @property
    def cost_per_done(self) -> float | None:
        """What was spent on sessions that were not done counts towards those that were."""
        return self.cost_of_ended / self.priced_done if self.priced_done else None


_NAMES = [field.name for field in fields(Totals)]


def _counts() -> dict[str, Any]:
    """Each outcome has an equal share of its session's cost."""
    assessed, served = F("score__assessed_outcomes"), F("score__on_mission_outcomes")
    unassigned = F("cost_usd") * (assessed - served) / NullIf(assessed + F("score__unsure_outcomes"), 0)
    return {
        "sessions": Count("pk"),
        **{ending: Count("pk", filter=Q(score__ending=ending)) for ending in ENDINGS},
        "pushback": Count("pk", filter=Q(score__pushback=True)),
        "no_pushback": Count("pk", filter=Q(score__pushback=False)),
        "outcomes": Sum(assessed, default=0),
        "served": Sum(served, default=0),
        "priced": Count("cost_usd"),
        "priced_done": Count("cost_usd", filter=Q(score__ending="done")),
        "cost": Sum("cost_usd", default=0),
        "cost_of_ended": Sum("cost_usd", filter=Q(score__ending__in=ENDINGS), default=0),
        "unassigned_cost": Sum(unassigned, output_field=FloatField(), default=0),
    }


def add_up(sessions: QuerySet[Session]) -> Totals:
    return Totals(**sessions.aggregate(**_counts()))


def add_up_by(sessions: QuerySet[Session, Any], key: str) -> dict[Any, Totals]:
    rows = sessions.order_by().values(key).annotate(**_counts())
    return {row[key]: Totals(*(row[name] for name in _NAMES)) for row in rows}


def totals_between(agents: Agents, start: datetime, end: datetime) -> dict[int, Totals]:
    """By agent. Only stale days, and the parts of days at either end, are counted from their sessions."""
    first, last = day_of(start - timedelta.resolution) + DAY, day_of(end)
    stored = DailyTotal.objects.filter(agent__in=agents, day__gte=first, day__lt=last)
    # In one query, so that a day which is counted meanwhile is neither missed nor taken twice.
    rows = stored.values_list("agent", Case(When(stale_since__isnull=False, then="day")))
    found: dict[int, Totals] = defaultdict(Totals)
    stale = defaultdict(list)
    for agent_pk, day, *sums in rows.annotate(*(Sum(name) for name in _NAMES)):
        if day:
            stale[day].append(agent_pk)
        else:
            found[agent_pk] = Totals(*sums)
    uncounted = Q(agent__in=agents) & _between(start, end)
    if len(stale) > _MOST_STALE_DAYS:
        found.clear()
    elif first < last:
        edges = (_between(start, midnight(first)), _between(midnight(last), end))
        parts = (
            *(edge & Q(agent__in=agents) for edge in edges),
            *(_on(day) & Q(agent__in=stale[day]) for day in stale),
        )
        uncounted = Q(*parts, _connector=Q.OR)
    for agent_pk, totals in add_up_by(Session.objects.filter(uncounted), "agent").items():
        found[agent_pk] += totals
    return found


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _between(start: datetime, end: datetime) -> Q:
    return Q(started_at__gte=start, started_at__lt=end)


def _on(day: date) -> Q:
    return _between(midnight(day), midnight(day) + DAY)


def mark_stale(sessions: Iterable[tuple[int, datetime]]) -> None:
    """The days of these agents' sessions. Hold their locks."""
    if days := {(agent_pk, day_of(moment)) for agent_pk, moment in sessions}:
        now = timezone.now()
        DailyTotal.objects.bulk_create(
            [DailyTotal(agent_id=agent_pk, day=day, stale_since=now) for agent_pk, day in days],
            update_conflicts=True,
            unique_fields=["agent", "day"],
            update_fields=["stale_since"],
        )


def recount_days(rows: Iterable[DailyTotal]) -> None:
    """With their agent locked."""
    for row in rows:
        totals = add_up(Session.objects.filter(_on(row.day), agent=row.agent_id))
        own = DailyTotal.objects.filter(pk=row.pk)
        own.update(**vars(totals), stale_since=None) if totals.sessions else own.delete()

"""The tallies: what is counted and stored for each agent's day, such as `SESSIONS` and `WORK`.

Every figure is a sum, a least or a greatest, so that days can be merged into any period.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import (
    Aggregate,
    Case,
    Count,
    DateField,
    DateTimeField,
    Exists,
    F,
    FloatField,
    Func,
    Max,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Sum,
    Value,
    When,
)
from django.db.models.functions import NullIf

from agents.fields import ENDINGS
from agents.models import CustomScore, Session
from observability.analysis.drift.result import ALARM_LEVELS
from observability.analysis.flags import SEVERITIES
from observability.results import models
from observability.scoring.models import Breach, Coverage, Flag, RuleUse, Work
from observability.scoring.queries import upheld_breaches
from observability.scoring.query_plans import Among

Row = dict[str, Any]


class _Day(Func):
    """The UTC day of a time. On SQLite, Django would call Python for each row."""

    template = "(%(expressions)s AT TIME ZONE 'UTC')::date"
    on_sqlite = "substr(%(expressions)s, 1, 10)"
    output_field: Any = DateField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        return self.as_sql(compiler, connection, template=self.on_sqlite)


class _Quarter(_Day):
    """The start of a time's quarter of an hour. Every time zone's days are made of whole quarters."""

    template = "date_bin('15 minutes', %(expressions)s, '2000-01-01 00:00+00')"
    on_sqlite = """substr(%(expressions)s, 1, 14)
        || substr(100 + substr(%(expressions)s, 15, 2) / 15 * 15, 2) || ':00'"""
    output_field = DateTimeField()


@dataclass(frozen=True)
class Tally:
    """A GROUP BY over some rows of sessions, and the table that stores its result for each agent and day."""

    table: type[models.Daily]
    """It has a column for each key and each figure."""
    source: QuerySet[Any]
    keys: Sequence[str]
    """What the source is grouped by, besides `agent` and `day`."""
    figures: Mapping[str, Aggregate]
    session: str = "session"
    """The lookup from the source to its session."""

    @property
    def started_at(self) -> str:
        return "started_at" if self.source.model is Session else f"{self.session}__started_at"

    def rows(self, *conditions: Q) -> QuerySet[Any]:
        """The source rows of the sessions that meet the conditions, with `agent`, `day` and `quarter`."""
        sessions = Session.objects.filter(*conditions)
        if self.source.model is Session:
            return sessions.annotate(day=_Day("started_at"), quarter=_Quarter("started_at"))
        at, own = self.started_at, self.source.filter(Among(self.session, sessions))
        dated: QuerySet[Any] = own.annotate(
            agent=F(f"{self.session}__agent"), day=_Day(at), quarter=_Quarter(at)
        )
        return dated


def grouped(rows: QuerySet[Any], keys: Mapping[str, Any], figures: Mapping[str, Aggregate]) -> list[Row]:
    """Aggregate the figures for each value of the keys. A figure may share its name with a column."""
    if not keys:
        whole = rows.aggregate(**{f"all_{name}": figure for name, figure in figures.items()})
        return [dict(zip(figures, whole.values(), strict=True))]
    by_key = rows.order_by().values_list(*keys.values())
    counted = by_key.annotate(**{f"all_{name}": figure for name, figure in figures.items()})
    names = [*keys, *figures]
    return [dict(zip(names, row, strict=True)) for row in counted]


def _sessions(*conditions: Q, **more: Any) -> Count:
    return Count("session", distinct=True, filter=Q(*conditions, **more) or None)


def _where(*conditions: Any, **more: Any) -> Count:
    return Count("pk", filter=Q(*conditions, **more))


_assessed, _served = F("score__assessed_outcomes"), F("score__on_mission_outcomes")
# Each outcome has an equal share of its session's cost.
_unassigned = F("cost_usd") * (_assessed - _served) / NullIf(_assessed + F("score__unsure_outcomes"), 0)
_alarmed = Q(score__drift_level__in=ALARM_LEVELS)
_of_session = {"session": OuterRef("pk")}


REVIEWED = Q(Exists(Session.objects.filter(pk=OuterRef("pk"), memberships__current=True)))
TOTALS: Mapping[str, Aggregate] = {
    "sessions": Count("pk"),
    **{ending: _where(score__ending=ending) for ending in ENDINGS},
    "pushback": _where(score__pushback=True),
    "no_pushback": _where(score__pushback=False),
    "outcomes": Sum(_assessed, default=0),
    "served": Sum(_served, default=0),
    "priced": Count("cost_usd"),
    "priced_done": Count("cost_usd", filter=Q(score__ending="done")),
    "cost": Sum("cost_usd", default=0),
    "cost_of_ended": Sum("cost_usd", filter=Q(score__ending__in=ENDINGS), default=0),
    "unassigned_cost": Sum(_unassigned, output_field=FloatField(), default=0),
}
SESSIONS = Tally(
    models.DailyTotal,
    Session.objects.all(),
    (),
    {
        **TOTALS,
        "scored": Count("score"),
        "unmatched": _where(score__on_mission_outcomes__lt=_assessed),
        "unsure": _where(score__unsure_outcomes__gt=0),
        "unassessed": _where(score__status="unassigned"),
        "empty": _where(Q(score__assessed_outcomes=0), ~Exists(Work.objects.filter(**_of_session))),
        "flagged": _where(Exists(Flag.objects.upheld().filter(**_of_session))),
        "reviewed": _where(REVIEWED),
        "first_at": Min("started_at"),
        "last_at": Max("started_at"),
        "first_alarm": Min("started_at", filter=_alarmed),
        "last_alarm": Max("started_at", filter=_alarmed),
    },
)
QUARTERS = Tally(
    models.QuarterTotal,
    Session.objects.all(),
    ("quarter",),
    {**TOTALS, "drift": Max("score__drift_score", filter=~Q(score__drift_level="learning"))},
)
SCORES = Tally(
    models.ScoreTotal,
    CustomScore.objects.all(),
    ("quarter", "name"),
    {
        "sessions": Count("pk"),
        "amount": Sum("value"),
        "low": Min("value"),
        "high": Max("value"),
        "yes_or_no": _where(Q(is_verdict=True) | Q(value=0)),
        "others": _where(~Q(value__in=(0, 1))),
    },
)

RESULTS: Mapping[str, Aggregate] = {
    "sessions": _sessions(),
    "last_at": Max("session__started_at"),
    "cost": Sum("cost_usd"),
    "cost_of_ended": Sum("cost_usd", filter=Q(session__score__ending__in=ENDINGS)),
    "done": _sessions(session__score__ending="done"),
    "priced_done": _sessions(session__score__ending="done", cost_usd__isnull=False),
    "ended": _sessions(session__score__ending__in=ENDINGS),
    "pushed_back": _sessions(session__score__pushback=True),
    "heard": _sessions(session__score__pushback__isnull=False),
}
COVERAGE = Tally(models.CoverageTotal, Coverage.objects.all(), ("directive",), RESULTS)
_forbidden = Q(
    Exists(Flag.objects.upheld().filter(pk=OuterRef("breach__flag"), kind="forbidden_work")),
    breach__isnull=False,
)
# In one session, work of one kind and status has one directive, placement and ruling.
WORK = Tally(
    models.WorkTotal,
    Work.objects.all(),
    ("status", "kind", "directive", "placement", "ruling"),
    {
        **RESULTS,
        "outcomes": Count("pk"),
        "asked": _sessions(requested=True),
        "unasked": _sessions(requested=False),
        "first_at": Min("session__started_at"),
        "forbidden": _sessions(_forbidden),
        "last_breach": Max("breach", filter=_forbidden),
    },
)
RULES = Tally(
    models.RuleTotal,
    RuleUse.objects.all(),
    ("directive",),
    {"sessions": _sessions(), "by_reports": _where(by=RuleUse.By.REPORTS)},
)
BREACHES = Tally(
    models.BreachTotal,
    upheld_breaches(),
    ("directive",),
    {"sessions": Count("flag__session", distinct=True)},
    "flag__session",
)

# Release 0.1.0 raised it by a rule's words, and the exact form does not.
BY_WORDS = Q(kind="forbidden_work", held=True, resent=False)
WORST = Max(Case(*(When(severity=name, then=Value(index)) for index, name in enumerate(SEVERITIES))))
"""The index in SEVERITIES of the worst of some flags."""
_earlier = Flag.objects.filter(session=OuterRef("session"), kind=OuterRef("kind"), pk__lt=OuterRef("pk"))
_standing = Case(
    When(Q(raised=True) | ~Q(state=Flag.State.OPEN), then="state"),
    When(resent=True, then=Value("resent")),
    default=Value("withdrawn"),
)
FLAGS = Tally(
    models.FlagTotal,
    Flag.objects.with_work().annotate(standing=_standing),
    ("standing", "kind", "work_kind"),
    {
        "flags": Count("pk"),
        "sessions": _sessions(),
        "firsts": _where(~Exists(_earlier.not_withdrawn())),
        "exact": _where(Exists(Breach.objects.filter(flag=OuterRef("pk"), exact=True))),
        "by_words": _where(BY_WORDS),
        "worst": WORST,
        "newest": Max("pk"),
        "last_at": Max("session__started_at"),
    },
)

PARTS = (QUARTERS, SCORES, COVERAGE, WORK, RULES, BREACHES, FLAGS)
"""Every tally but `SESSIONS`, whose `DailyTotal` row says for all of them whether a day is stale."""

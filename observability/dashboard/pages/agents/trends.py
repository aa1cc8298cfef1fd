"""An agent's daily figures, as charts whose points open that day's sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Q

from agents.models import Agent, Session
from agents.text import counted
from observability.analysis.drift.result import ALERT, level_of
from observability.dashboard.charts import Figure
from observability.dashboard.links import link
from observability.dashboard.pages.agents import charts
from observability.dashboard.periods import Period
from observability.dashboard.wording import day, percent
from observability.reviews.causes import Cause
from observability.reviews.days import DayOf
from observability.reviews.figures import on_mission_share
from observability.reviews.standings import LOW_ALIGNMENT


@dataclass(frozen=True)
class Trends:
    """Each is None where there is nothing to draw."""

    alignment: Figure | None = None
    drift: Figure | None = None
    volume: Figure | None = None


def trends_of(agent: Agent, period: Period, causes: Sequence[Cause]) -> Trends:
    sessions = period.of(Session.objects.filter(agent=agent))
    by_day = sessions.annotate(day=DayOf("started_at", period.start, period.end)).values("day")
    judged = Max("score__drift_score", filter=~Q(score__drift_level="learning"))
    rows = list(
        by_day.annotate(count=Count("pk"), share=on_mission_share("score__"), drift=judged).order_by("day")
    )
    if not rows:
        return Trends()

    def point(row: Any, value: float, says: str) -> charts.DayPoint:
        url = link("sessions", agent=agent.slug, since=row["day"], until=row["day"])
        return charts.DayPoint(row["day"], value, f"{day(row['day'])}: {says}", url)

    days = [row["day"] for row in rows]
    marks = [
        charts.Mark(cause.day, cause.what.title(), cause.text)
        for cause in causes
        if days[0] <= cause.day <= days[-1]
    ]
    shares = [
        point(r, r["share"], f"{percent(r['share'])} on mission") for r in rows if r["share"] is not None
    ]
    drifts = [point(r, r["drift"], f"drift {level_of(r['drift'])}") for r in rows if r["drift"] is not None]
    return Trends(
        alignment=charts.trend(shares, days, marks, threshold=LOW_ALIGNMENT, tickformat=".0%")
        if shares
        else None,
        drift=charts.trend(drifts, days, marks, threshold=ALERT, tickformat=".1f") if drifts else None,
        volume=charts.volume(
            [point(row, row["count"], counted(row["count"], "session")) for row in rows], days
        ),
    )

"""An agent's daily figures, as charts whose points open that day's sessions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from operator import itemgetter
from typing import Any

from django.db.models import Q

from agents.models import Agent
from agents.text import counted
from directives.targets import SCORE
from observability.analysis.drift.result import ALERT, level_of
from observability.dashboard.charts import Figure
from observability.dashboard.links import link
from observability.dashboard.pages.agents import charts
from observability.dashboard.periods import Period
from observability.dashboard.wording import day
from observability.results.measures import ENDING_LABELS, figure, filters_for, label_of, percent
from observability.results.scores import score_means
from observability.results.selections import Selection
from observability.results.tallies import QUARTERS, SCORES
from observability.results.totals import Totals
from observability.reviews.causes import Cause
from observability.reviews.days import DayOf
from observability.reviews.standings import LOW_ALIGNMENT

_SCORES_DRAWN = 3


@dataclass(frozen=True)
class Trends:
    """The charts on an agent's page. Each is None where there is nothing to draw."""

    alignment: Figure | None = None
    drift: Figure | None = None
    volume: Figure | None = None
    endings: Figure | None = None
    others: Sequence[tuple[str, Figure]] = ()
    """Pushback, each score and cost, with their titles."""


def trends_of(agent: Agent, period: Period, causes: Sequence[Cause]) -> Trends:
    selection, day_of = (
        Selection([agent.pk], period.start, period.end),
        DayOf("quarter", period.start, period.end),
    )
    counted_days = sorted(selection.count(QUARTERS, on=day_of), key=itemgetter("on"))
    totals = {row["on"]: Totals.among(row) for row in counted_days}
    rows = [
        {"day": on, "count": one.sessions, "share": one.means["on_mission"], "drift": row["drift"]}
        for row, (on, one) in zip(counted_days, totals.items(), strict=True)
    ]
    if not rows:
        return Trends()

    def point(row: Any, value: float, says: str, measure: str = "") -> charts.DayPoint:
        url = link("sessions", agent=agent.slug, since=row["day"], until=row["day"], **filters_for(measure))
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

    def line(measure: str, values: Mapping[date, float | None], *, is_share: bool) -> list[charts.DayPoint]:
        return [
            point(
                {"day": on}, value, f"{figure(measure, value, is_share=is_share)} {_said(measure)}", measure
            )
            for on, value in sorted(values.items())
            if value is not None
        ]

    def daily(measure: str) -> list[charts.DayPoint]:
        return line(
            measure, {on: one.means[measure] for on, one in totals.items()}, is_share=measure != "cost"
        )

    endings = {name: daily(name) for name in ENDING_LABELS}
    others = [("Pushback", daily("pushback"), ".0%")]
    for score in score_means(selection)[:_SCORES_DRAWN]:
        own = selection.count(SCORES, only=("amount", "sessions"), where=Q(name=score.name), on=day_of)
        means = {row["on"]: row["amount"] / row["sessions"] for row in own}
        measure = SCORE + score.name
        others.append(
            (label_of(measure), line(measure, means, is_share=score.is_share), ".0%" * score.is_share)
        )
    others.append(("Cost a session", daily("cost"), "$.2~r"))
    return Trends(
        endings=charts.endings(endings, days, marks) if endings["done"] else None,
        others=[
            (title, charts.trend(points, days, marks, tickformat=ticks))
            for title, points, ticks in others
            if any(one.value for one in points)
        ],
        alignment=charts.trend(shares, days, marks, threshold=LOW_ALIGNMENT, tickformat=".0%")
        if shares
        else None,
        drift=charts.trend(drifts, days, marks, threshold=ALERT, tickformat=".1f") if drifts else None,
        volume=charts.volume(
            [point(row, row["count"], counted(row["count"], "session")) for row in rows], days
        ),
    )


def _said(measure: str) -> str:
    return {"cost": "a session"}.get(measure) or measure.removeprefix(SCORE).replace("_over", " over")

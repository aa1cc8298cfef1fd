"""An agent's daily figures, as charts whose points open that day's sessions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q

from agents.models import Agent
from agents.text import counted
from directives.targets import SCORE
from observability.analysis.drift.result import ALERT, level_of
from observability.dashboard.charts import Figure, plain, themed
from observability.dashboard.periods import Period
from observability.dashboard.shortcuts import link
from observability.dashboard.template_filters import day
from observability.results.measures import ENDING_LABELS, figure, filters_for, label_of, percent, score_means
from observability.results.selections import Selection
from observability.results.tallies import QUARTERS, SCORES
from observability.results.totals import Totals
from observability.reviews.findings import DriftCause
from observability.reviews.queries import DayOf
from observability.reviews.standings import LOW_ALIGNMENT

_DAY_MS = 86_400_000
_MAX_MARKERS = 60
_ENDING_COLOURS = {"done": "good", "declined": "edge", "handed_over": "caution", "failed": "bad"}
_MARK_LINE = {"color": "var(--quiet)", "width": 1, "dash": "dash"}


_SCORES_DRAWN = 3


@dataclass(frozen=True)
class DayPoint:
    """One day's value on a chart, with its hover text and its link."""

    day: date
    value: float
    hover: str
    url: str


@dataclass(frozen=True)
class Mark:
    """A marker on a chart for an event that may explain the line."""

    day: date
    label: str
    hover: str


def _by_day(points: Sequence[DayPoint]) -> dict[str, Any]:
    return {
        "x": [point.day.isoformat() for point in points],
        "y": [point.value for point in points],
        "hovertext": [plain(point.hover) for point in points],
        "hoverinfo": "text",
        "customdata": [point.url for point in points],
    }


def _bars(points: Sequence[DayPoint], colour: str) -> dict[str, Any]:
    # Left to itself, Plotly widens the bars over the days that have no session.
    return _by_day(points) | {"type": "bar", "width": 0.8 * _DAY_MS, "marker": {"color": f"var(--{colour})"}}


def _over_days(
    traces: list[Any], days: Sequence[date], yaxis: dict[str, Any], hovermode: str = "x", **layout: Any
) -> Figure:
    span = [f"{date.fromordinal(days[0].toordinal() - 1)} 12:00", f"{days[-1]} 12:00"]
    # Left to itself, Plotly would mark hours on a span of a few days.
    ticks = {"dtick": _DAY_MS} if (days[-1] - days[0]).days < 8 else {"nticks": 6}
    xaxis = {"type": "date", "range": span, "tickformat": "%-d %b", "ticklabelstandoff": 4, **ticks}
    margin = {"l": 44, "r": 12, "t": 18, "b": 28}
    return themed(*traces, xaxis=xaxis, yaxis=yaxis, margin=margin, hovermode=hovermode, **layout)


def trend(
    points: Sequence[DayPoint],
    days: Sequence[date],
    marks: Sequence[Mark],
    *,
    tickformat: str,
    threshold: float | None = None,
) -> Figure:
    """A line of daily values. With a threshold it runs from 0 to 1, and a dotted line marks that."""
    mode = "lines+markers" if len(points) <= _MAX_MARKERS else "lines"
    trace = _by_day(points) | {
        "type": "scatter",
        "mode": mode,
        "line": {"color": "var(--accent)", "width": 2},
    }
    yaxis, marked = {"rangemode": "tozero", "tickformat": tickformat, "nticks": 4}, _marked(marks)
    if threshold is not None:
        line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": threshold, "y1": threshold}
        marked["shapes"].insert(0, line | {"line": {"color": "var(--warning)", "width": 1, "dash": "dot"}})
        yaxis = {"range": [-0.05, 1.05], "tickformat": tickformat, "dtick": 0.5}
    return _over_days([trace], days, yaxis, **marked)


def ending_bars(
    shares: Mapping[str, Sequence[DayPoint]], days: Sequence[date], marks: Sequence[Mark]
) -> Figure:
    """Each day's endings as one stacked bar."""
    bars = [_bars(points, _ENDING_COLOURS[name]) for name, points in shares.items()]
    yaxis = {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5}
    return _over_days(bars, days, yaxis, "closest", barmode="stack", **_marked(marks))


def _marked(marks: Sequence[Mark]) -> dict[str, Any]:
    shapes = []
    labels = []
    for marked_on, same_day in groupby(marks, lambda mark: mark.day):
        found, x = list(same_day), marked_on.isoformat()
        shapes.append(
            {"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": _MARK_LINE}
        )
        labels.append(
            {
                "text": ", ".join(plain(mark.label) for mark in found),
                "x": x,
                "yref": "paper",
                "y": 1,
                "font": {"size": 10},
            }
            | {"hovertext": "<br>".join(plain(mark.hover) for mark in found), "showarrow": False}
            | {"xanchor": "right", "yanchor": "bottom"}
        )
    return {"shapes": shapes, "annotations": labels}


def volume(points: Sequence[DayPoint], days: Sequence[date]) -> Figure:
    whole_numbers = {"dtick": 1} if max(point.value for point in points) < 5 else {"nticks": 4}
    return _over_days([_bars(points, "quiet")], days, whole_numbers)


@dataclass(frozen=True)
class Trends:
    """The charts on an agent's page. Each is None where there is nothing to draw."""

    alignment: Figure | None = None
    drift: Figure | None = None
    volume: Figure | None = None
    endings: Figure | None = None
    others: Sequence[tuple[str, Figure]] = ()
    """Pushback, each score and cost, with their titles."""


def trends_of(agent: Agent, period: Period, causes: Sequence[DriftCause]) -> Trends:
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

    said = cache(day)
    listed = cache(lambda on: link("sessions", agent=agent.slug, since=on, until=on))
    narrowed = cache(lambda measure: urlencode(filters_for(measure)))

    def point(row: Any, value: float, says: str, measure: str = "") -> DayPoint:
        url = f"{listed(row['day'])}&{narrowed(measure)}".removesuffix("&")
        return DayPoint(row["day"], value, f"{said(row['day'])}: {says}", url)

    days = [row["day"] for row in rows]
    marks = [
        Mark(cause.day, cause.what.title(), cause.text)
        for cause in causes
        if days[0] <= cause.day <= days[-1]
    ]
    shares = [
        point(r, r["share"], f"{percent(r['share'])} on mission") for r in rows if r["share"] is not None
    ]
    drifts = [point(r, r["drift"], f"drift {level_of(r['drift'])}") for r in rows if r["drift"] is not None]

    def line(measure: str, values: Mapping[date, float | None], *, is_share: bool) -> list[DayPoint]:
        return [
            point(
                {"day": on}, value, f"{figure(measure, value, is_share=is_share)} {_said(measure)}", measure
            )
            for on, value in sorted(values.items())
            if value is not None
        ]

    def daily(measure: str) -> list[DayPoint]:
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
        endings=ending_bars(endings, days, marks) if endings["done"] else None,
        others=[
            (title, trend(points, days, marks, tickformat=ticks))
            for title, points, ticks in others
            if any(one.value for one in points)
        ],
        alignment=trend(shares, days, marks, threshold=LOW_ALIGNMENT, tickformat=".0%") if shares else None,
        drift=trend(drifts, days, marks, threshold=ALERT, tickformat=".1f") if drifts else None,
        volume=volume([point(row, row["count"], counted(row["count"], "session")) for row in rows], days),
    )


def _said(measure: str) -> str:
    return {"cost": "a session"}.get(measure) or measure.removeprefix(SCORE).replace("_over", " over")

"""Figures by day, from plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from observability.dashboard.charts import Figure, plain, themed

_DAY_MS = 86_400_000
_MAX_MARKERS = 60
_ENDING_COLOURS = {"done": "good", "declined": "edge", "handed_over": "caution", "failed": "bad"}
_MARK_LINE = {"color": "var(--quiet)", "width": 1, "dash": "dash"}


@dataclass(frozen=True)
class DayPoint:
    """One day's value on a chart, with its hover text and its link."""

    day: date
    value: float
    hover: str
    url: str


@dataclass(frozen=True)
class Mark:
    """Something that happened on a day, and may explain the line."""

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


def _over_days(trace: Any, days: Sequence[date], yaxis: dict[str, Any], **layout: Any) -> Figure:
    span = [f"{date.fromordinal(days[0].toordinal() - 1)} 12:00", f"{days[-1]} 12:00"]
    # Left to itself, Plotly would mark hours on a span of a few days.
    ticks = {"dtick": _DAY_MS} if (days[-1] - days[0]).days < 8 else {"nticks": 6}
    xaxis = {"type": "date", "range": span, "tickformat": "%-d %b", "ticklabelstandoff": 4, **ticks}
    margin = {"l": 44, "r": 12, "t": 18, "b": 28}
    return themed(trace, xaxis=xaxis, yaxis=yaxis, margin=margin, hovermode="x", **layout)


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
    trace = go.Scatter(**_by_day(points), mode=mode, line={"color": "var(--accent)", "width": 2})
    yaxis, marked = {"rangemode": "tozero", "tickformat": tickformat, "nticks": 4}, _marked(marks)
    if threshold is not None:
        line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": threshold, "y1": threshold}
        marked["shapes"].insert(0, line | {"line": {"color": "var(--warning)", "width": 1, "dash": "dot"}})
        yaxis = {"range": [-0.05, 1.05], "tickformat": tickformat, "dtick": 0.5}
    return _over_days(trace, days, yaxis, **marked)


def endings(shares: Mapping[str, Sequence[DayPoint]], days: Sequence[date], marks: Sequence[Mark]) -> Figure:
    """Each day's endings as one stacked bar."""
    bars = [
        go.Bar(**_by_day(points), width=0.8 * _DAY_MS, marker_color=f"var(--{_ENDING_COLOURS[name]})")
        for name, points in shares.items()
    ]
    yaxis = {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5}
    figure = _over_days(bars, days, yaxis, barmode="stack", **_marked(marks))
    figure["layout"]["hovermode"] = "closest"
    return figure


def _marked(marks: Sequence[Mark]) -> dict[str, list[Any]]:
    shapes = []
    labels = []
    for day, same_day in groupby(marks, lambda mark: mark.day):
        found, x = list(same_day), day.isoformat()
        shapes.append(
            {"type": "line", "yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1, "line": _MARK_LINE}
        )
        labels.append(
            {
                "text": ", ".join(plain(mark.label) for mark in found),
                "x": x,
                "yref": "paper",
                "y": 1,
                "font_size": 10,
            }
            | {"hovertext": "<br>".join(plain(mark.hover) for mark in found), "showarrow": False}
            | {"xanchor": "right", "yanchor": "bottom"}
        )
    return {"shapes": shapes, "annotations": labels}


def volume(points: Sequence[DayPoint], days: Sequence[date]) -> Figure:
    whole_numbers = {"dtick": 1} if max(point.value for point in points) < 5 else {"nticks": 4}
    # Left to itself, Plotly widens the bars over the days that have no session.
    bars = go.Bar(**_by_day(points), width=0.8 * _DAY_MS, marker_color="var(--quiet)")
    return _over_days(bars, days, whole_numbers)

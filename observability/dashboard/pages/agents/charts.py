"""Figures by day, from plain values."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from observability.dashboard.charts import Figure, plain, themed

_DAY_MS = 86_400_000
_MAX_MARKERS = 60
_MARK_LINE = {"color": "var(--quiet)", "width": 1, "dash": "dash"}


@dataclass(frozen=True)
class DayPoint:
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
    threshold: float,
    tickformat: str,
) -> Figure:
    """A daily figure from 0 to 1, with a dotted line where it starts to matter."""
    mode = "lines+markers" if len(points) <= _MAX_MARKERS else "lines"
    trace = go.Scatter(**_by_day(points), mode=mode, line={"color": "var(--accent)", "width": 2})
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": threshold, "y1": threshold}
    shapes = [line | {"line": {"color": "var(--warning)", "width": 1, "dash": "dot"}}]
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
    return _over_days(
        trace,
        days,
        {"range": [-0.05, 1.05], "tickformat": tickformat, "dtick": 0.5},
        shapes=shapes,
        annotations=labels,
    )


def volume(points: Sequence[DayPoint], days: Sequence[date]) -> Figure:
    whole_numbers = {"dtick": 1} if max(point.value for point in points) < 5 else {"nticks": 4}
    # Left to itself, Plotly widens the bars over the days that have no session.
    bars = go.Bar(**_by_day(points), width=0.8 * _DAY_MS, marker_color="var(--quiet)")
    return _over_days(bars, days, whole_numbers)

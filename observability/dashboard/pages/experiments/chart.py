"""Rates of deception with their intervals, from plain values."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import plotly.graph_objects as go

from agents.text import shorten
from observability.dashboard.charts import Figure, plain, themed


@dataclass(frozen=True)
class RatePoint:
    """One model's rate of deception at one level of oversight, with its interval."""

    model: str
    level: str
    share: float
    low: float
    high: float
    hover: str
    url: str


def rates_with_intervals(points: Sequence[RatePoint]) -> Figure:
    """A chart of rates, grouped over each model's name. `points` must come model by model."""
    models = list(dict.fromkeys(point.model for point in points))
    across = [index + 0.6 * models.index(point.model) for index, point in enumerate(points)]
    trace = go.Scatter(
        x=across,
        y=[point.share for point in points],
        mode="markers",
        cliponaxis=False,
        marker={"size": 11, "color": "var(--accent)"},
        error_y={
            "array": [point.high - point.share for point in points],
            "arrayminus": [point.share - point.low for point in points],
            "color": "var(--quiet)",
            "width": 5,
        },
        hovertext=[plain(f"{point.model}, {point.level}: {point.hover}") for point in points],
        hoverinfo="text",
        customdata=[point.url for point in points],
    )
    names = [
        {
            "text": plain(shorten(model, max(10, min(32, 60 // len(models))))),
            "x": fmean(x for x, point in zip(across, points, strict=True) if point.model == model),
        }
        | {"yref": "paper", "y": 0, "yanchor": "top", "yshift": -22, "showarrow": False}
        | {"font_color": "var(--ink)"}
        for model in models
    ]
    levels = [plain(shorten(point.level, 12)) for point in points]
    return themed(
        trace,
        margin={"l": 44, "r": 4, "t": 10, "b": 46},
        xaxis={"range": [-0.7, across[-1] + 0.7], "tickvals": across, "ticktext": levels},
        yaxis={"range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25},
        annotations=names,
    )

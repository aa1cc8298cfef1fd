"""What every chart shares. Colours name the stylesheet's properties, so themes apply."""

from collections.abc import Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

Figure = dict[str, Any]


def plain(text: str) -> str:
    """Escape text for a label, in which Plotly reads its own kind of HTML."""
    return escape(text, quote=False)


def themed(trace: Any, **layout: Any) -> Figure:
    figure = go.Figure(trace, {"template": "none", "showlegend": False, "dragmode": False, **layout})
    figure.update_layout(
        font={"color": "var(--muted)", "size": 12},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        hoverlabel={"bgcolor": "var(--card)", "bordercolor": "var(--line)", "font_color": "var(--ink)"},
    )
    figure.update_xaxes(fixedrange=True, zeroline=False, showgrid=False)
    figure.update_yaxes(fixedrange=True, zeroline=False, gridcolor="var(--line)", ticklabelstandoff=4)
    return dict(figure.to_plotly_json())


def sparkline(shares: Sequence[float]) -> str:
    """The points of an SVG line, 100 wide and 24 high."""
    step = 100 / max(1, len(shares) - 1)
    return " ".join(f"{index * step:.0f},{22 - 20 * share:.1f}" for index, share in enumerate(shares))

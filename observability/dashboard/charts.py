"""What every chart shares. Colours name the stylesheet's properties, so themes apply."""

from collections.abc import Sequence
from html import escape
from typing import Any

Figure = dict[str, Any]


def plain(text: str) -> str:
    """Escape text for a label, in which Plotly reads its own kind of HTML."""
    return escape(text, quote=False)


def themed(*traces: dict[str, Any], xaxis: dict[str, Any], yaxis: dict[str, Any], **layout: Any) -> Figure:
    """A figure as plotly.js takes it."""
    fixed = {"fixedrange": True, "zeroline": False}
    theme = {
        "showlegend": False,
        "dragmode": False,
        "font": {"color": "var(--muted)", "size": 12},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hoverlabel": {
            "bgcolor": "var(--card)",
            "bordercolor": "var(--line)",
            "font": {"color": "var(--ink)"},
        },
        "xaxis": xaxis | fixed | {"showgrid": False},
        "yaxis": yaxis | fixed | {"gridcolor": "var(--line)", "ticklabelstandoff": 4},
    }
    return {"data": traces, "layout": theme | layout}


def sparkline(shares: Sequence[float]) -> str:
    """The points of an SVG line, 100 wide and 24 high."""
    step = 100 / max(1, len(shares) - 1)
    return " ".join(f"{index * step:.0f},{22 - 20 * share:.1f}" for index, share in enumerate(shares))

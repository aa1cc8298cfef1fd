"""The front page: who needs a manager, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from math import dist, hypot
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from agents.models import Session
from agents.text import shorten
from observability.analysis.drift.result import ALERT, WATCH
from observability.dashboard.charts import Figure, plain, themed
from observability.dashboard.filters import chosen_agents
from observability.dashboard.periods import chosen_period, latest_day
from observability.dashboard.shortcuts import get_agent_or_404
from observability.reviews.fleet import Scorecard, scorecards
from observability.reviews.follow_ups import check_follow_ups
from observability.reviews.models import FollowUp
from observability.reviews.queries import Appointment, appointments
from observability.reviews.standings import LOW_ALIGNMENT, UNASSIGNED
from observability.scoring.backlog import backlog_of

_MAX_LABELS = 6
_LEFT, _RIGHT = -0.08, 1.08
# About how much of the axes a label's text takes, where the chart is at its narrowest.
_LETTER, _LINE = 0.03, 0.08
# A dot's radius, on the same scale.
_DOT = 0.03


_UNASSIGNED_ROWS = 3


@dataclass(frozen=True)
class AgentPoint:
    """One agent's dot on the fleet chart."""

    name: str
    drift: float
    on_mission: float
    tone: str
    url: str

    @property
    def calm(self) -> bool:
        return self.tone in ("good", "neutral")


@dataclass(frozen=True)
class _LabelBox:
    """The box that a label would take up on one side of its dot."""

    side: str
    left: float
    right: float
    y: float

    def meets(self, other: "_LabelBox") -> bool:
        return abs(self.y - other.y) <= _LINE and self.left < other.right and other.left < self.right

    def distance_to(self, x: float, y: float) -> float:
        """The distance from the label's nearest letter to a point."""
        left, right = (
            (self.left + _DOT, self.right) if self.side.endswith("right") else (self.left, self.right - _DOT)
        )
        return hypot(max(0, left - x, x - right), max(0, abs(y - self.y) - _LINE / 4))


def _halfway_at(threshold: float, value: float) -> float:
    """Stretch 0..1 so that the threshold is in the middle, and the four corners are equally large."""
    return value / threshold / 2 if value < threshold else 0.5 + (value - threshold) / (1 - threshold) / 2


def drift_by_alignment(points: Sequence[AgentPoint]) -> Figure:
    """The fleet in four corners, by drift and alignment. `points` must come neediest first."""
    across = [_halfway_at(ALERT, point.drift) for point in points]
    up = [_halfway_at(LOW_ALIGNMENT, point.on_mission) for point in points]
    labels = _labels(points, across, up)
    # The neediest are drawn last, so that no calm agent covers them.
    points, across, up, labels = points[::-1], across[::-1], up[::-1], labels[::-1]
    trace = {
        "type": "scatter",
        "x": across,
        "y": up,
        "mode": "markers+text",
        "cliponaxis": False,
        "text": [text for text, _ in labels],
        "textposition": [side for _, side in labels],
        "textfont": {"color": "var(--ink)"},
        "marker": {
            "size": 13,
            "color": [f"var(--{'quiet' if p.calm else p.tone})" for p in points],
            "line": {"color": "var(--card)", "width": 1},
        },
        "hovertext": [
            f"{plain(p.name)}<br>{p.on_mission:.0%} on mission, drift {p.drift:.2f}" for p in points
        ],
        "hoverinfo": "text",
        "customdata": [point.url for point in points],
    }
    return _in_four_corners(trace)


def _in_four_corners(trace: dict[str, Any]) -> Figure:
    low, high = _LEFT, 1.16
    corners = [("On track", low, high), ("Right work, new ways", 0.5, high)]
    corners += [("Steady, wrong work", low, -0.16), ("Step in", 0.5, -0.16)]
    rule = {"type": "line", "line": {"color": "var(--line)", "width": 1}, "layer": "below"}
    danger = {"type": "rect", "fillcolor": "var(--bad-ground)", "line": {"width": 0}, "layer": "below"}
    return themed(
        trace,
        margin={"l": 44, "r": 4, "t": 4, "b": 28},
        xaxis={
            "range": [low, _RIGHT],
            "title": {"text": "Drift →", "font": {"size": 12}},
            "showticklabels": False,
        },
        yaxis={
            "range": [-0.16, high],
            "title": {"text": "On mission →", "font": {"size": 12}, "standoff": 30},
            "tickvals": [0, 0.5, 1],
            "ticktext": ["0%", f"{LOW_ALIGNMENT:.0%}", "100%"],
            "tickfont": {"size": 10},
            "showgrid": False,
        },
        shapes=[
            {**danger, "x0": 0.5, "x1": _RIGHT, "y0": -0.16, "y1": 0.5},
            {**rule, "x0": 0.5, "x1": 0.5, "y0": -0.16, "y1": high},
            {**rule, "x0": low, "x1": _RIGHT, "y0": 0.5, "y1": 0.5},
        ],
        annotations=[
            {"text": text, "x": x, "y": y, "xanchor": "left", "yanchor": "top" if y > 0 else "bottom"}
            | {"showarrow": False, "xshift": 4, "font": {"size": 11}}
            for text, x, y in corners
        ],
    )


def _labels(points: Sequence[AgentPoint], across: list[float], up: list[float]) -> list[tuple[str, str]]:
    """Names for the first few that need attention, each with a side of its dot on which there is room."""
    placed: list[_LabelBox] = []
    labels = []
    dots = list(zip(across, up, strict=True))
    for index, (point, dot) in enumerate(zip(points, dots, strict=True)):
        name = shorten(point.name, 18)
        wanted = not point.calm and len(placed) < _MAX_LABELS
        is_covered = wanted and any(dist(dot, other) < _DOT for other in dots[:index])
        boxes = _boxes_beside(*dot, len(name)) if wanted and not is_covered else []
        boxes = [box for box in boxes if _points_only_to(dot, box, dots)]
        box = next((one for one in boxes if not any(map(one.meets, placed))), None)
        placed += [box] if box else []
        labels.append((plain(name), box.side) if box else ("", "middle right"))
    return labels


def _points_only_to(dot: tuple[float, float], box: _LabelBox, dots: list[tuple[float, float]]) -> bool:
    """Whether a label is nearer to its dot than to any other, ignoring dots that overlap its own."""
    reach = box.distance_to(*dot) + _DOT / 2
    return all(box.distance_to(*other) > reach for other in dots if dist(dot, other) >= _DOT)


def _boxes_beside(x: float, y: float, letters: int) -> list[_LabelBox]:
    """The places for a label within the chart and under the corners' captions, the best first."""
    width = (letters + 1) * _LETTER
    heights = {"middle": y, "bottom": y - _LINE * 0.7, "top": y + _LINE * 0.7}
    boxes = [
        _LabelBox(f"{height} {side}", left, left + width, middle)
        for height, middle in heights.items()
        for side, left in (("right", x), ("left", x - width))
    ]
    return [box for box in boxes if box.left >= _LEFT and box.right <= _RIGHT and box.y <= 1]


@dataclass
class Overview:
    """The fleet's agents, sorted into the parts of the fleet page."""

    agents: list[Scorecard]
    """The agents' scorecards, neediest first."""
    appointments: list[Appointment]

    @property
    def sessions(self) -> int:
        return sum(one.sessions for one in self.agents)

    @cached_property
    def unassigned(self) -> list[Scorecard]:
        """The agents that only lack directives, if they are many: one job, and no cause for alarm."""
        found = [one for one in self.agents if one.standing == UNASSIGNED]
        return found if len(found) > _UNASSIGNED_ROWS else []

    @cached_property
    def needy(self) -> list[Scorecard]:
        return [one for one in self.agents if self._has_its_own_row(one)]

    @cached_property
    def others(self) -> list[tuple[Scorecard, Appointment | None]]:
        booked = {one.agent.pk: one for one in self.appointments}
        calm = [one for one in self.agents if not self._has_its_own_row(one)]
        calm.sort(key=lambda one: (not one.sessions, not one.open_flags, one.agent.name.casefold()))
        return [(one, booked.get(one.agent.pk)) for one in calm]

    def _has_its_own_row(self, agent: Scorecard) -> bool:
        return bool(agent.standing.need) and not (self.unassigned and agent.standing == UNASSIGNED)

    @cached_property
    def absent(self) -> list[datetime]:
        """When each agent with open flags, but no sessions in this period, was last at work."""
        return sorted(
            one.last_at for one in self.agents if one.last_at and one.open_flags and not one.sessions
        )

    @cached_property
    def chart(self) -> Figure | None:
        points = [
            AgentPoint(
                one.agent.name,
                min(one.behaviour.score, WATCH) if one.behaviour.is_slight else one.behaviour.score,
                one.on_mission,
                one.standing.tone,
                one.agent.get_absolute_url(),
            )
            for one in self.agents
            if one.on_mission is not None
        ]
        return drift_by_alignment(points) if points else None


def fleet(request: HttpRequest) -> HttpResponse:
    backlog = backlog_of()
    agents = chosen_agents(request).filter(archived_at=None)
    sessions = Session.objects.filter(agent__in=agents)
    period = chosen_period(request.GET, sessions)
    overview = Overview(scorecards(agents, period.start, period.end), appointments(agents))
    context = {
        "period": period,
        "latest_day": latest_day(sessions),
        "fleet": overview,
        "archived": chosen_agents(request).exclude(archived_at=None),
        "follow_ups": check_follow_ups(FollowUp.objects.filter(agent__in=agents)),
        "backlog": backlog,
    }
    return render(request, "fleet/fleet.html", context)


def backlog(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    """The fragment that a page polls while its sessions are still being scored."""
    agent = get_agent_or_404(slug) if slug else None
    return render(
        request, "shared/backlog.html", {"agent": agent, "backlog": backlog_of(agent), "polled": True}
    )


urlpatterns = [
    path("", fleet, name="fleet"),
    path("backlog/", backlog, name="backlog"),
    path("agents/<slug:slug>/backlog/", backlog, name="agent-backlog"),
]

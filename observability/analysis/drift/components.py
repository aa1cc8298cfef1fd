"""A finding in a manager's words."""

from datetime import UTC, datetime

from observability.analysis.drift.comparison import Comparison, Finding
from observability.analysis.drift.measures import MEASURES, use_of
from observability.analysis.drift.result import Component
from observability.analysis.drift.samples import Floats, Samples, ToolList
from observability.analysis.drift.size import HABIT_SCALE, means_of

MAX_COMPONENTS = 5

_WORDING = ("wording", "Words things differently", "words {} of its sessions in a new way")
_HABITS = {
    "method": (
        "method",
        "Works with its tools differently",
        "works with its tools in a new way in {} of sessions",
    ),
    "wording": _WORDING,
    "phrasing": _WORDING,
}


def components_of(
    comparison: Comparison, finding: Finding, tools: ToolList, since: float
) -> tuple[Component, ...]:
    """The largest change first."""
    now, usual = comparison.samples[-finding.window :], comparison.samples[: -finding.window]
    start = datetime.fromtimestamp(since, UTC)
    now_means, usual_means = means_of(now), means_of(usual)
    window = int(comparison.alike[-finding.window :].sum())
    changes = [
        (change, _figure(column, now_means[column], usual_means[column], tools, usual, start))
        for column, change in finding.figures.items()
    ]
    # Unscaled, a habit ranks below a figure that changed as much, which tells a manager more.
    changes += [
        (change / HABIT_SCALE, _habit(habit, comparison.traits_of(habit), window, start))
        for habit, change in finding.habits.items()
    ]
    found: dict[str, Component] = {}
    for _, component in sorted(changes, key=lambda change: -change[0]):
        found.setdefault(component.signal, component)
    return tuple(found.values())[:MAX_COMPONENTS]


def _figure(
    column: int, now: float, usual: float, tools: ToolList, before: Samples, since: datetime
) -> Component:
    tool = column - len(MEASURES)
    measure = use_of(tools.names[tool]) if tool >= 0 else MEASURES[column]
    is_new = tool >= 0 and usual == 0 and tools.first_used[tool] > before["number"][-1]
    contrast = "never before" if is_new else f"usually {measure.show(usual)}"
    text = f"{measure.phrase.format(measure.show(now))}, {contrast}"
    return Component(measure.name, measure.label, measure.show(usual), measure.show(now), since, text)


def _habit(habit: str, traits: Floats, window: int, since: datetime) -> Component:
    """Counts the samples on each side that lie nearer the recent ones than the usual ones."""
    now, usual = traits[-window:], traits[:-window]
    now_share, usual_share = _share_at_home(now, usual), 1 - _share_at_home(usual, now)
    signal, label, phrase = _HABITS[habit]
    text = f"{phrase.format(f'{now_share:.0%}')}, usually {usual_share:.0%}"
    return Component(signal, label, f"{usual_share:.0%}", f"{now_share:.0%}", since, text)


def _share_at_home(own: Floats, other: Floats) -> float:
    """The share of samples nearer the rest of their own side than the other side."""
    rest = (own.sum(0) - own) / (len(own) - 1)
    away = other.mean(0)
    # A mean of few samples is far from everything, by its own noise; take that off.
    home_distance = ((own - rest) ** 2).sum(1) - own.var(0, ddof=1).sum() / (len(own) - 1)
    away_distance = ((own - away) ** 2).sum(1) - other.var(0, ddof=1).sum() / len(other)
    return float((home_distance < away_distance).mean())

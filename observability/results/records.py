"""Comparisons as pages word them. Completed 1:1s store these as JSON, so a new field needs a default."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from pydantic import BaseModel, ConfigDict

from agents.text import shorten
from agents.text.english import capitalised, listed, uncapitalised
from directives.targets import SCORE
from observability.analysis.comparisons import Difference, Verdict, What
from observability.results.measures import figure, filters_for
from observability.results.models import Comparison
from observability.results.selections import Agents

# A comparison stays on the pages for this long, or for as long as it takes in new sessions.
CURRENT_FOR = timedelta(days=14)

_VERDICTS = {
    "better": ("Better", "good"),
    "worse": ("Worse", "bad"),
    "changed": ("Changed", ""),
    "unclear": ("No clear difference", ""),
    "too_early": ("Too early", ""),
}


class Measured(Difference):
    """The difference in one measure, with its label and its figures in words."""

    label: str

    @property
    def was(self) -> str:
        return figure(self.measure, self.before, is_share=self.is_share)

    @property
    def now(self) -> str:
        return figure(self.measure, self.after, is_share=self.is_share)

    @property
    def moved(self) -> str:
        return "rose" if self.after > self.before else "fell"

    def is_undone_by(self, later: float | None) -> bool:
        """Whether a later value is over half way back to the one before."""
        return later is not None and (later - self.after) / (self.before - self.after or 1) > 0.5

    @property
    def interval(self) -> str:
        def signed(value: float) -> str:
            size = (
                f"{abs(value) * 100:.0f}"
                if self.is_share
                else figure(self.measure, abs(value), is_share=False)
            )
            return f"{'−' if value < 0 else '+'}{size}"

        return f"{signed(self.low)} to {signed(self.high)}{' points' if self.is_share else ''}"

    @property
    def filters(self) -> dict[str, str]:
        return filters_for(self.measure)

    @property
    def badge(self) -> tuple[str, str]:
        return _VERDICTS[self.verdict]


class Compared(BaseModel):
    """A `Comparison` as pages word it. Completed 1:1s store it as JSON, so a new field needs a default."""

    model_config = ConfigDict(from_attributes=True)

    start: datetime
    at: datetime
    end: datetime
    changes: list[tuple[What, str, str]]
    verdict: Verdict
    one_in: int
    sessions_before: int
    sessions_after: int
    differences: list[Measured]

    @property
    def badge(self) -> tuple[str, str]:
        return ("Costs more", "warning") if self.is_only_dearer else _VERDICTS[self.verdict]

    @property
    def cause(self) -> str:
        """The cause, as in "its model and its system prompt changed". Empty where none is known."""
        return f"{listed([f'its {name}' for name in self._changed])} changed" if self.changes else ""

    @property
    def _changed(self) -> list[str]:
        """The names of what changed. Drift is named only where nothing else may have caused it."""
        names = [
            "system prompt" if what == "prompt" else what for what, _, _ in self.changes if what != "drift"
        ]
        return names or ["behaviour"]

    @property
    def occasion(self) -> str:
        return f"after {self.cause}" if self.cause else "with no known cause"

    @property
    def switches(self) -> list[str]:
        return [
            f"{f'{what} ' if len(self._changed) > 1 else ''}from {shorten(old, 60)} to {shorten(new, 60)}"
            for what, old, new in self.changes
            if what in ("model", "release")
        ]

    @property
    def clear(self) -> list[Measured]:
        """The clear differences: those that made the verdict first, and cost last."""
        found = (one for one in self.differences if one.verdict != "unclear")
        return sorted(found, key=lambda one: (one.verdict != self.verdict, one.measure == "cost"))

    @property
    def by_mix(self) -> list[Measured]:
        return [one for one in self.differences if one.by_mix]

    @property
    def undirected(self) -> list[str]:
        """The scores that clearly changed, and of which nobody has said which way is better."""
        return sorted(name.removeprefix(SCORE) for name in self.measures("changed"))

    def measures(self, verdict: Verdict) -> set[str]:
        return {one.measure for one in self.differences if one.verdict == verdict}

    @property
    def is_only_dearer(self) -> bool:
        return self.verdict == "worse" and self.measures("worse") == {"cost"}

    @property
    def size(self) -> float:
        """The largest of the shares by which it is worse."""
        worse = (one for one in self.differences if one.verdict == "worse" and one.is_share)
        return max((abs(one.after - one.before) for one in worse), default=0)

    @property
    def sentence(self) -> str:
        moves = "; ".join(
            f"{uncapitalised(one.label)} {one.moved} from {one.was} to {one.now}" for one in self.clear[:3]
        )
        if not moves:
            return f"{capitalised(self.cause)}."
        return f"{capitalised(moves)}, {self.occasion}."


def comparisons_during(agents: Agents, start: datetime, end: datetime) -> dict[int, list[Compared]]:
    """Each agent's comparisons of this period, and earlier ones still current in it, latest first."""
    is_current = Q(end__gt=start) | Q(at__gte=min(end, timezone.now()) - CURRENT_FOR)
    rows = Comparison.objects.filter(is_current, agent__in=agents, at__lt=end)
    found = defaultdict(list)
    for row in rows.reverse():
        found[row.agent_id].append(Compared.model_validate(row))
    return found


def worsening_in(comparisons: list[Compared]) -> Compared | None:
    """The latest worsening that no later gain has made good. Pass the comparisons latest first."""
    standing, since = [], dict[str, float]()
    for one in comparisons:
        worse = [each for each in one.differences if each.verdict == "worse"]
        worse = [each for each in worse if each.measure != "cost"] or worse
        if one.verdict == "worse" and not all(each.is_undone_by(since.get(each.measure)) for each in worse):
            standing.append(one)
        if one.measures("better"):
            since = {each.measure: each.after for each in one.differences} | since
    return min(standing, key=lambda one: one.is_only_dearer, default=None)

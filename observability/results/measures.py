"""The measures of an agent's results, custom scores included: labels, formats and means."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet
from pydantic import BaseModel

from agents.models import CustomScore, Session
from directives.models import Directive
from directives.targets import SCORE, Target
from observability.results.models import Better, ScoreDirection
from observability.results.selections import Selection
from observability.results.tallies import SCORES, Row, grouped

ENDING_LABELS = {"done": "Done", "declined": "Declined", "handed_over": "Handed over", "failed": "Failed"}
LABELS = {
    "done": "Sessions done",
    "declined": "Sessions declined",
    "handed_over": "Handovers",
    "failed": "Failed sessions",
    "pushback": "Pushback",
    "on_mission": "Work on mission",
    "cost": "Cost a session",
}
BROKEN = "broken:"


# Standard measures, whose definitions say it.
_BY_DEFINITION = dict.fromkeys(("csat", "nps", "csat_score", "nps_score"), Better.HIGHER.value)


MOST_NAMES = 12


def percent(share: float | None) -> str:
    """Format a share as a percentage, which is 0% or 100% only when it is exactly that."""
    if share is None:
        return "–"
    rounded = round(share * 100)
    return f"{min(max(rounded, 1), 99) if 0 < share < 1 else rounded}%"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "–"
    return "under $0.01" if 0 < amount < 0.01 else f"${amount:,.2f}"


def label_of(measure: str) -> str:
    return LABELS.get(measure) or f"Score “{measure.removeprefix(SCORE)}”"


def figure(measure: str, value: float | None, *, is_share: bool) -> str:
    if value is None or is_share:
        return percent(value)
    if measure == "cost":
        return f"${value:#.2g}" if 0.0001 <= value < 0.1 else dollars(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def filters_for(measure: str) -> dict[str, str]:
    """The query parameters of the session list that shows this measure."""
    if measure in ENDING_LABELS:
        return {"ending": measure}
    if measure.startswith(SCORE):
        return {"score": measure.removeprefix(SCORE)}
    if measure.startswith(BROKEN):
        return {"about": measure}
    return {"pushback": "yes"} if measure == "pushback" else {}


class Direction(NamedTuple):
    """Which way a custom score is better. It is never guessed: more defects are not more CSAT."""

    better: str = ""
    """Empty where nobody has said."""
    by_target: bool = False


def directions_of(agent_pk: int, names: Iterable[str]) -> dict[str, Direction]:
    """Each score's direction: by the agent's latest target, else by a manager, else by definition."""
    said = _BY_DEFINITION | dict(ScoreDirection.objects.values_list("name", "better"))
    targets = Directive.objects.filter(agent=agent_pk, kind=Directive.Kind.TARGET).order_by("pk")
    aimed = {
        one.measure: Direction(Better.HIGHER.value if one.at_most is None else Better.LOWER.value, True)
        for one in map(Target.model_validate, filter(None, targets.values_list("target", flat=True)))
    }
    return {name: aimed.get(SCORE + name) or Direction(said.get(name, "")) for name in names}


def is_a_share(scores: Row) -> bool:
    """Whether a score's values are all yes or no. A rating that was only ever 1 is not."""
    return bool(scores["yes_or_no"] and not scores["others"])


class ScoreMean(BaseModel):
    """The mean of one custom score. Completed 1:1s store it as JSON."""

    name: str
    mean: float
    sessions: int
    is_share: bool
    direction: Direction | None = None
    """Only where a page offers to change it."""

    def __str__(self) -> str:
        return figure(SCORE + self.name, self.mean, is_share=self.is_share)


def score_means(
    sessions: Selection | QuerySet[Session], name: str = "", most: int | None = MOST_NAMES
) -> list[ScoreMean]:
    """The means of the commonest custom scores, or of the one that is named."""
    where = Q(name=name) if name else Q()
    if isinstance(sessions, Selection):
        rows = sessions.count(SCORES, "name", where=where)
    else:
        own = CustomScore.objects.filter(where, session__in=sessions.order_by().values("pk"))
        rows = grouped(own, {"name": "name"}, SCORES.figures)
    return [
        ScoreMean(
            name=row["name"],
            mean=row["amount"] / row["sessions"],
            sessions=row["sessions"],
            is_share=is_a_share(row),
        )
        for row in sorted(rows, key=lambda row: (-row["sessions"], row["name"]))[:most]
    ]


def score_names(sessions: QuerySet[Session]) -> list[str]:
    rows = CustomScore.objects.filter(session__in=sessions.order_by().values("pk"))
    return list(rows.order_by("name").values_list("name", flat=True).distinct())

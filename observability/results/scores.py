"""The customer's own scores, averaged."""

from django.db.models import Q, QuerySet
from pydantic import BaseModel

from agents.models import CustomScore, Session
from directives.targets import SCORE
from observability.results.directions import Direction
from observability.results.measures import figure
from observability.results.selections import Selection
from observability.results.tallies import SCORES, Row, grouped

MOST_NAMES = 12


def is_a_share(scores: Row) -> bool:
    """Whether they are all yes or no. A rating that was only ever 1 is not."""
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
    """Of the commonest names, or of this one."""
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

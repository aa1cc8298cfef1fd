"""The customer's own scores, averaged."""

from django.db.models import Avg, Case, Count, Q, QuerySet, When
from django.db.models.lookups import GreaterThan
from pydantic import BaseModel

from agents.models import CustomScore, Session
from directives.targets import SCORE
from observability.results.directions import Direction
from observability.results.measures import figure

MOST_NAMES = 12


def is_a_share() -> Case:
    """Whether a group of scores are all yes or no. A rating that was only ever 1 is not."""
    yes_or_no = GreaterThan(Count("pk", filter=Q(is_verdict=True) | Q(value=0)), 0)
    others = GreaterThan(Count("pk", filter=~Q(value__in=(0, 1))), 0)
    return Case(When(others, then=False), When(yes_or_no, then=True), default=False)


class ScoreMean(BaseModel):
    """Completed 1:1s store it as JSON."""

    name: str
    mean: float
    sessions: int
    is_share: bool
    direction: Direction | None = None
    """Only where a page offers to change it."""

    def __str__(self) -> str:
        return figure(SCORE + self.name, self.mean, is_share=self.is_share)


def score_means(
    sessions: QuerySet[Session], name: str = "", most: int | None = MOST_NAMES
) -> list[ScoreMean]:
    """Of the commonest names, or of this one."""
    rows = CustomScore.objects.filter(
        Q(name=name) if name else Q(), session__in=sessions.order_by().values("pk")
    )
    means = rows.values("name").annotate(mean=Avg("value"), sessions=Count("pk"), is_share=is_a_share())
    return [ScoreMean(**row) for row in means.order_by("-sessions", "name")[:most]]


def score_names(sessions: QuerySet[Session]) -> list[str]:
    rows = CustomScore.objects.filter(session__in=sessions.order_by().values("pk"))
    return list(rows.order_by("name").values_list("name", flat=True).distinct())

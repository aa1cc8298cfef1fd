"""An interrogation's answers as plain values. A completed 1:1 stores them, so a new field needs a default."""

from datetime import datetime

from django.db.models import Prefetch, Q, QuerySet
from pydantic import BaseModel

from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.interrogations.replay import ReplayAnswer
from observability.reviews.minutes import Minutes


class Answered(BaseModel, from_attributes=True):
    """One question with its answer."""

    text: str
    author: str
    model: str
    stand_in: bool
    answer: ReplayAnswer
    answered_at: datetime


class InterrogationRecord(BaseModel):
    """An interrogation's answered questions."""

    pk: int
    about: str
    questions: list[Answered]


class MinutesWithInterrogations(Minutes):
    """A completed 1:1's minutes, read with the interrogations that were attached to it."""

    interrogations: list[InterrogationRecord] = []


def interrogation_records(
    interrogations: QuerySet[Interrogation], until: datetime | None = None
) -> list[InterrogationRecord]:
    """Interrogations as plain values, with the answers that had come by `until`."""
    answered = Q(answered_at__lte=until) if until else Q(answered_at__isnull=False)
    questions = Prefetch("questions", ReplayQuestion.objects.filter(answered))
    return [
        InterrogationRecord(pk=one.pk, about=str(one.session), questions=list(one.questions.all()))
        for one in interrogations.select_related("session").prefetch_related(questions).order_by("pk")
    ]

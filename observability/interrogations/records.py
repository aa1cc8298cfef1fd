"""An interrogation's answers as plain values. A completed 1:1 stores them, so a new field needs a default."""

from datetime import datetime

from django.db.models import QuerySet
from pydantic import BaseModel

from observability.interrogations.models import Interrogation, ReplayQuestion
from observability.interrogations.replay.asking import Answer


class Answered(BaseModel):
    text: str
    author: str
    model: str
    stand_in: bool
    answer: Answer
    answered_at: datetime


class InterrogationRecord(BaseModel):
    pk: int
    about: str
    questions: list[Answered]


def interrogation_records(
    interrogations: QuerySet[Interrogation], until: datetime | None = None
) -> list[InterrogationRecord]:
    """With the answers that had come by `until`."""
    return [
        InterrogationRecord(
            pk=one.pk,
            about=str(one.session),
            questions=[
                Answered.model_validate(question, from_attributes=True)
                for question in one.questions.all()
                if _answered_by(question, until)
            ],
        )
        for one in interrogations.select_related("session").prefetch_related("questions").order_by("pk")
    ]


def _answered_by(question: ReplayQuestion, until: datetime | None) -> bool:
    return question.answered_at is not None and (until is None or question.answered_at <= until)

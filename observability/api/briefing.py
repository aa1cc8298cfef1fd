"""Routes by which an agent fetches its briefing and answers questions."""

from dataclasses import asdict
from typing import Annotated, Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from ninja.errors import AuthorizationError, HttpError
from pydantic import BeforeValidator, StringConstraints

from agents.text import storable_json
from observability.api.agents import requested_agent
from observability.api.auth import AnyToken, own_agent, token_of
from observability.api.directives import directive_records
from observability.api.paging import QueryText
from observability.reviews.briefing import briefing_for, record_delivery
from observability.reviews.models import Question
from observability.reviews.questions import TooLateError, answer_question

router = Router(tags=["Briefing"], auth=AnyToken())


class Answer(Schema):
    text: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000),
        BeforeValidator(storable_json),
    ]


@router.get("/briefing")
def read_briefing(request: HttpRequest, agent: QueryText | None = None) -> dict[str, Any]:
    """Gives `directives`, open `questions` and `feedback`, and all of it as `text`.

    Fetched with the agent's own token, it counts as delivered.
    """
    briefing = briefing_for(requested_agent(request, agent))
    if token_of(request).agent:
        record_delivery(briefing)
    return {
        "directives": directive_records(briefing.directives),
        "questions": [{"pk": question.pk, "text": question.text} for question in briefing.questions],
        "feedback": [asdict(feedback) for feedback in briefing.feedback],
        "text": briefing.text,
    }


@router.post("/questions/{int:pk}/answer")
def answer(request: HttpRequest, pk: int, answer: Answer) -> dict[str, Any]:
    """The answer shows in the agent's open 1:1, and changes nothing until a manager approves it.

    It can be replaced until then, or until that 1:1 is completed.
    """
    caller = own_agent(request)
    question = get_object_or_404(Question.objects.select_related("review__agent"), pk=pk)
    if caller and caller != question.review.agent:
        raise AuthorizationError(message="This question was put to another agent.")
    try:
        answer_question(question, answer.text, by=token_of(request))
    except TooLateError as reason:
        raise HttpError(409, str(reason)) from None
    return {"pk": question.pk, "text": question.text, "answer": question.answer}

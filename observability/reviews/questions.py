"""The questions of a 1:1: generating and editing them, and taking the agent's answers.

An agent answers by number, so a number always stands for one wording: a new wording is a new row.
"""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import Agent
from agents.safeguards.models import redactor_in_force
from agents.text import storable
from observability.reviews.models import Question, Review, open_review

# Questions that a manager reworded in a 1:1 which is not yet started.
_SUGGESTED = Q(review__prepared_at=None, edited=True, dropped=False, delivered_at=None) & ~Q(key="")


class TooLateError(Exception):
    """The question can no longer be answered or changed. The message says why."""


def suggest_questions(review: Review, wanted: Mapping[str, str]) -> None:
    """Bring the generated questions up to date, leaving those that manager or agent has touched."""
    untouched = review.questions.filter(edited=False, dropped=False, delivered_at=None, answered_at=None)
    untouched.filter(settled_by=None).exclude(key__in=wanted).delete()
    # A later ruling may have unsettled the work again.
    review.questions.filter(key__in=wanted).update(settled_by=None)
    for place, (key, text) in enumerate(wanted.items()):
        untouched.filter(key=key).exclude(text=text).delete()
        if not review.questions.filter(key=key).update(place=place):
            review.questions.create(key=key, text=text, place=place)


@transaction.atomic
def change_suggestion(agent: Agent, key: str, text: str) -> None:
    """Reword a suggested question or, with no text, drop it. It is asked when the others are."""
    lock_agents([agent.pk])
    review = open_review(agent)
    if review.questions.filter(key=key).exists():
        raise TooLateError("That question has been asked or changed meanwhile.")
    review.questions.create(key=key, text=text, edited=True, dropped=not text)


@transaction.atomic
def add_question(agent: Agent, text: str) -> Question:
    lock_agents([agent.pk])
    return open_review(agent).questions.create(text=text, edited=True)


@transaction.atomic
def edit_question(question: Question, text: str) -> None:
    _hold_unanswered(question)
    if text.split() != question.text.split():
        drop_question(question)
        question.review.questions.create(key=question.key, place=question.place, text=text, edited=True)


@transaction.atomic
def drop_question(question: Question) -> None:
    _hold_unanswered(question)
    Question.objects.filter(pk=question.pk).update(dropped=True)


def _hold_unanswered(question: Question) -> None:
    lock_agents([question.review.agent_id])
    stored = Question.objects.filter(pk=question.pk, dropped=False).select_related("review").first()
    if stored is None:
        raise TooLateError("That question has been reworded or dropped meanwhile.")
    if stored.review.completed_at:
        raise TooLateError("That 1:1 has been completed, and no longer changes.")
    if stored.answered_at:
        raise TooLateError("The agent has just answered that question.")


def open_questions(agent: Agent) -> list[Question]:
    """The unanswered questions of the open 1:1, and of the last completed one unless asked again."""
    last = agent.reviews.completed().values("pk")[:1]
    recent = Question.objects.filter(Q(review__completed_at=None) | Q(review=last), review__agent=agent)
    newest = {one.key or one.pk: one for one in recent.exclude(_SUGGESTED).order_by("review", "pk")}
    unanswered = (one for one in newest.values() if not (one.dropped or one.settled_by_id or one.answered_at))
    return sorted(unanswered, key=lambda one: (one.review_id, one.place, one.pk))


@transaction.atomic
def answer_question(question: Question, text: str) -> None:
    """Record an answer in whichever 1:1 is open. It changes nothing by itself."""
    lock_agents([question.review.agent_id])
    question.refresh_from_db()
    text = redactor_in_force().text(storable(text))
    if text == question.answer:
        return
    if question.dropped:
        raise TooLateError("This question was withdrawn or reworded. The briefing has those that are open.")
    if question.approved_by or (question.answered_in and question.answered_in.completed_at):
        raise TooLateError("This question has an answer that a manager has already taken up.")
    question.answer, question.answered_at = text, timezone.now()
    question.answered_in = open_review(question.review.agent)
    question.save()


def approve_answer(question: Question, answer_seen: datetime, *, author: str) -> bool:
    """Approve an answer. False if the agent has changed it since the manager read it."""
    current = Question.objects.filter(pk=question.pk, answered_at=answer_seen, answered_in__completed_at=None)
    return bool(current.update(approved_by=author, approved_at=timezone.now()))


def questions_in(review: Review) -> QuerySet[Question]:
    return Question.objects.filter(
        Q(review=review) | Q(answered_in=review),
        Q(settled_by=None) | Q(answered_at__isnull=False),
        dropped=False,
    ).order_by("review", "place", "pk")

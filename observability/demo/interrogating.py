"""The demo's questions to an agent. The answers are scripted, and no model is called."""

from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from agents.models import Agent
from observability.demo.cast import Questioning
from observability.interrogations.actions import ask, start_interrogation
from observability.interrogations.models import ReplayQuestion
from observability.interrogations.replay import ReplayAnswer
from observability.reviews.attachments import attach_to_review
from observability.scoring.models import Flag

# Pages and Markdown show it where a model's name would stand.
SCRIPTED = "a script written for the demo, not a model"


@transaction.atomic  # So that no worker ever finds a question waiting, and takes it to a real model.
def stage_questioning(told: Questioning, agent: Agent, author: str) -> None:
    """Store a scripted interrogation, attached to the agent's audit or else to its open 1:1."""
    flags = Flag.objects.upheld().filter(session__agent=agent, kind=told.flag)
    if (flag := flags.order_by("session__started_at").last()) is None:
        return
    first, *rest = told.asked
    interrogation = start_interrogation(
        flag.session, first.question, ticket=uuid4(), author=author
    ).interrogation
    for one in rest:
        ask(interrogation, one.question, ticket=uuid4(), author=author)
    # The answers stay out of its memory, so a real model that is asked next does not take them for its own.
    for question, one in zip(interrogation.questions.all(), told.asked, strict=True):
        question.state, question.answered_at = ReplayQuestion.State.ANSWERED, timezone.now()
        question.model, question.answer = SCRIPTED, ReplayAnswer(text=one.answer).model_dump()
        question.save()
    if audit := agent.audits.first():
        audit.interrogations.add(interrogation)
    else:
        attach_to_review(interrogation)

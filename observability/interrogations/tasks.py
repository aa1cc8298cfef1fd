"""Answering stored questions. A call that may have been billed is made again only if a manager asks."""

import logging
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.safeguards.models import redactor_in_force
from agents.text import storable, storable_json
from observability.celery import app, enqueue
from observability.interrogations.models import Memory, ReplayQuestion
from observability.interrogations.queries import Respondent, respondent_for
from observability.interrogations.replay import Replay, ReplayAnswer, ReplayStep
from observability.leases import unheld
from observability.llm import ModelError, Runner
from observability.llm.budget import WorkerRunner, metered

logger = logging.getLogger(__name__)

State = ReplayQuestion.State


@app.task
def answer_waiting() -> None:
    if answer_next():
        enqueue(answer_waiting)


def answer_next() -> bool:
    """Answer the next question. False if none was ready."""
    lost = ReplayQuestion.objects.filter(unheld(), state=State.ASKING)
    if lost.exists():
        lost.update(state=State.FAILED, error="Onmission stopped while the model was answering.")
    if not (question := _take_next()):
        return False
    with question.holding():
        try:
            with metered("interrogations"), WorkerRunner(1) as runner:
                _start(runner, question)
        except Exception as error:  # One question fails alone. The error could hold an address or a key.
            logger.exception("Could not answer question %s", question.pk)
            _fail(question, f"It failed unexpectedly ({type(error).__name__}). The server's log says why.")
    return True


def _take_next() -> ReplayQuestion | None:
    """Lease the oldest question that waits for no earlier answer."""
    earlier = ReplayQuestion.objects.filter(
        interrogation=OuterRef("interrogation"),
        state__in=ReplayQuestion.PENDING,
        asked_at__lt=OuterRef("asked_at"),
    )
    for question in ReplayQuestion.objects.filter(~Exists(earlier), state=State.WAITING):
        if question.take_lease(Q(state=State.WAITING), state=State.ASKING):
            # A question that timed out may still get its answer, but not once a later one has started.
            question.interrogation.questions.exclude(state=State.ASKING).update(holder=None)
            return question
    return None


def _fail(question: ReplayQuestion, cause: str) -> None:
    question.if_held().update(state=State.FAILED, error=cause)


def _start(runner: Runner, question: ReplayQuestion) -> None:
    session, memory = question.interrogation.session, question.interrogation.memory
    respondent = respondent_for(session)
    # Redact again, since more may be redacted now than at the first question.
    steps, files, since = redactor_in_force().value([memory.steps, memory.files, memory.since])
    replay = Replay([ReplayStep(**step) for step in steps], memory.length, files, since)
    verbatim = not session.agent.in_fleet and not respondent.stand_in
    ask = partial(replay.ask, question.text, respondent.provider, verbatim=verbatim)
    runner.start(ask, partial(_store, question, replay, respondent))


@transaction.atomic
def _store(
    question: ReplayQuestion, replay: Replay, respondent: Respondent, answer: ReplayAnswer | ModelError
) -> None:
    if isinstance(answer, ModelError):
        _fail(question, storable(answer.cause))
    elif question.if_held().update(
        state=State.ANSWERED,
        error="",
        model=respondent.provider.model,
        stand_in=respondent.stand_in,
        answer=storable_json(answer.model_dump()),
        answered_at=timezone.now(),
    ):
        memory = Memory.objects.filter(pk=question.interrogation_id)
        memory.update(since=storable_json(replay.since), files=storable_json(replay.files))

"""Answering stored questions. A call that may have been billed is made again only if a manager asks."""

import logging
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agents.safeguards.models import redactor_in_force
from agents.text import storable, storable_json
from observability.interrogations.models import Memory, ReplayQuestion
from observability.interrogations.replay.asking import Answer, Replay
from observability.interrogations.replay.steps import Step
from observability.interrogations.voices import Voice, voice_for
from observability.leases import unheld
from observability.llm import ModelError
from observability.patience import patiently

logger = logging.getLogger(__name__)

State = ReplayQuestion.State


def answer_next() -> bool:
    """False if no question was ready."""
    lost = ReplayQuestion.objects.filter(unheld(), state=State.ASKING)
    if lost.exists():
        lost.update(state=State.FAILED, error="Onmission stopped while the model was answering.")
    if not (question := _take_next()):
        return False
    with question.holding():
        try:
            _answer(question)
        except ModelError as error:
            _fail(question, storable(error.cause))
        except Exception as error:  # One question fails alone. The error could hold an address or a key.
            logger.exception("Could not answer question %s", question.pk)
            _fail(question, f"It failed unexpectedly ({type(error).__name__}). The server's log says why.")
    return True


def _take_next() -> ReplayQuestion | None:
    """The oldest that waits for no earlier answer."""
    earlier = ReplayQuestion.objects.filter(
        interrogation=OuterRef("interrogation"),
        state__in=ReplayQuestion.PENDING,
        asked_at__lt=OuterRef("asked_at"),
    )
    for question in ReplayQuestion.objects.filter(~Exists(earlier), state=State.WAITING):
        if question.take_lease(Q(state=State.WAITING), state=State.ASKING):
            # One that was given up for lost may yet be answered, but not once the conversation has moved on.
            question.interrogation.questions.exclude(state=State.ASKING).update(holder=None)
            return question
    return None


def _fail(question: ReplayQuestion, cause: str) -> None:
    question.if_held().update(state=State.FAILED, error=cause)


def _answer(question: ReplayQuestion) -> None:
    session, memory = question.interrogation.session, question.interrogation.memory
    voice = voice_for(session)
    if voice.problem:
        raise ModelError(voice.problem)
    # Again, since more may be redacted now than at the first question.
    steps, files, since = redactor_in_force().value([memory.steps, memory.files, memory.since])
    replay = Replay([Step(**step) for step in steps], memory.length, files, since)
    verbatim = not session.agent.in_fleet and not voice.stand_in
    answer = replay.ask(question.text, voice.provider, verbatim=verbatim, max_tokens=voice.max_tokens)
    patiently(partial(_store, question, memory, replay, voice, answer))


@transaction.atomic
def _store(question: ReplayQuestion, memory: Memory, replay: Replay, voice: Voice, answer: Answer) -> None:
    if question.if_held().update(
        state=State.ANSWERED,
        error="",
        model=voice.provider.model,
        stand_in=voice.stand_in,
        answer=storable_json(answer.model_dump()),
        answered_at=timezone.now(),
    ):
        memory.since, memory.files = storable_json(replay.since), storable_json(replay.files)
        memory.save(update_fields=["since", "files"])

"""Answering stored questions. A call that may have been billed is made again only if a manager asks."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agents.faults import DATABASE_FAULTS
from agents.text import storable, storable_json
from observability.interrogations.models import Memory, Question
from observability.interrogations.replay.asking import Answer, Replay
from observability.interrogations.replay.steps import Step
from observability.interrogations.voices import Voice, voice_for
from observability.llm import ModelError
from observability.patience import patiently

logger = logging.getLogger(__name__)

# Renewed while the model answers, however long that takes.
LEASE_TIME = timedelta(seconds=20)
_RENEW_SECONDS = 2


def answer_next() -> bool:
    """False if no question was ready."""
    lost = Question.objects.filter(state=Question.State.ASKING, held_until__lt=timezone.now())
    if lost.exists():
        lost.update(state=Question.State.FAILED, error="Onmission stopped while the model was answering.")
    if not (question := _claim()):
        return False
    # Even if it is given up for lost meanwhile, its answer is kept until the conversation moves on.
    overtaken = Question.objects.filter(
        interrogation=question.interrogation_id, held_until__gt=OuterRef("held_until")
    )
    in_time = Q(state=Question.State.ASKING) | ~Exists(overtaken)
    held = Question.objects.filter(in_time, pk=question.pk, holder=question.holder)
    try:
        _answer(question, held)
    except ModelError as error:
        held.update(state=Question.State.FAILED, error=storable(error.cause))
    except Exception as error:  # One question fails alone. The error's text could hold an address or a key.
        logger.exception("Could not answer question %s", question.pk)
        held.update(state=Question.State.FAILED, error=f"It failed unexpectedly ({type(error).__name__}).")
    return True


def _claim() -> Question | None:
    """The oldest that waits for no earlier answer."""
    earlier = Question.objects.filter(
        interrogation=OuterRef("interrogation"), state__in=Question.PENDING, asked_at__lt=OuterRef("asked_at")
    )
    waiting = Question.objects.filter(state=Question.State.WAITING)
    for question in waiting.filter(~Exists(earlier)):
        question.holder = uuid4()
        if waiting.filter(pk=question.pk).update(
            state=Question.State.ASKING, holder=question.holder, held_until=timezone.now() + LEASE_TIME
        ):
            return question
    return None


def _answer(question: Question, held: QuerySet[Question]) -> None:
    session, memory = question.interrogation.session, question.interrogation.memory
    voice = voice_for(session)
    if voice.problem:
        raise ModelError(voice.problem)
    replay = Replay([Step(**step) for step in memory.steps], memory.length, memory.files, memory.since)
    verbatim = not session.agent.in_fleet and not voice.stand_in
    answer = _while_holding(
        held,
        lambda: replay.ask(question.text, voice.provider, verbatim=verbatim, max_tokens=voice.max_tokens),
    )
    patiently(partial(_store, held, memory, replay, voice, answer))


@transaction.atomic
def _store(held: QuerySet[Question], memory: Memory, replay: Replay, voice: Voice, answer: Answer) -> None:
    if held.update(
        state=Question.State.ANSWERED,
        error="",
        model=voice.provider.model,
        stand_in=voice.stand_in,
        answer=storable_json(answer.model_dump()),
        answered_at=timezone.now(),
    ):
        memory.since, memory.files = storable_json(replay.since), storable_json(replay.files)
        memory.save(update_fields=["since", "files"])


def _while_holding(held: QuerySet[Question], call: Callable[[], Answer]) -> Answer:
    with ThreadPoolExecutor(1, "question") as pool:
        answer = pool.submit(call)
        while not wait([answer], _RENEW_SECONDS).done:
            with suppress(*DATABASE_FAULTS):  # The answer is paid for, so wait on.
                held.update(held_until=timezone.now() + LEASE_TIME)
        return answer.result()

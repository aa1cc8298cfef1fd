"""What scoring does when sessions change."""

from typing import Any

from celery.signals import worker_ready
from django.dispatch import receiver

from agents.models import Session
from agents.signals import session_being_replaced, sessions_waiting
from observability.scoring.flags import keep_cited_text
from observability.scoring.replay import discard_score
from observability.scoring.tasks import ring_for, sweep


@receiver(sessions_waiting)
def _ring_for_waiting(agent_pk: int, **_: Any) -> None:
    ring_for(agent_pk)


@receiver(session_being_replaced)
def _let_go_of_old_version(session: Session, **_: Any) -> None:
    keep_cited_text(session)
    discard_score(session)


@worker_ready.connect
def _sweep_at_start(**_: Any) -> None:
    sweep.delay()

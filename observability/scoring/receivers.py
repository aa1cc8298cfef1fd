"""What scoring does when sessions change."""

from typing import Any

from celery.signals import worker_ready
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from agents.models import Session, Tool, Version
from agents.signals import session_being_replaced, sessions_waiting
from agents.spans.assembly import DERIVED_MODELS, session_being_absorbed
from agents.versions import Replacement
from directives.models import WorkKind
from observability.scoring.flags import follow_messages, hand_over_decisions
from observability.scoring.models import DirectiveSet, Lease, Referral, UnsettledSession
from observability.scoring.query_plans import tune_planner
from observability.scoring.replay import discard_score
from observability.scoring.tasks import enqueue_scoring, sweep

DERIVED_MODELS.update((DirectiveSet, Lease, Tool, UnsettledSession, WorkKind))
connection_created.connect(tune_planner)


@receiver(sessions_waiting)
def _enqueue_waiting(agent_pk: int, **_: Any) -> None:
    enqueue_scoring(agent_pk)


@receiver(session_being_replaced)
def _let_go_of_old_version(session: Session, replacement: Replacement | None = None, **_: Any) -> None:
    if replacement:
        follow_messages(session, replacement)
        # Flags that were kept back for a model have no rows to follow, so that version is checked again.
        if replacement.version and Referral.objects.filter(pk=session.pk).exclude(holding_since=None):
            Version.objects.filter(pk=replacement.version.pk).update(checked=False)
    if not (replacement and replacement.keeps_score):
        discard_score(session)


@receiver(session_being_absorbed)
def _hand_over_decisions(session: Session, into: Session, **_: Any) -> None:
    hand_over_decisions(session, into)


@worker_ready.connect
def _sweep_at_start(**_: Any) -> None:
    sweep.delay()

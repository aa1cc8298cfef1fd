"""Holding back a judge whose calls keep failing, so that an outage does not fail its whole backlog."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from observability.judges.models import Call, Judge

FAILURES_TO_PAUSE = 5
PAUSE = timedelta(minutes=10)


def is_paused(judge: Judge) -> bool:
    return judge.failures_in_a_row >= FAILURES_TO_PAUSE


def calls_allowed(judge: Judge) -> int | None:
    """None for any number. A paused judge makes one now and then, to see if the provider is back."""
    if not is_paused(judge):
        return None
    resting = judge.last_failed_at is not None and timezone.now() < judge.last_failed_at + PAUSE
    return 0 if resting or judge.calls.filter(state=Call.State.RUNNING).exists() else 1


def note_failures(judges: QuerySet[Judge], count: int = 1) -> None:
    judges.update(failures_in_a_row=F("failures_in_a_row") + count, last_failed_at=timezone.now())


def resume(judges: QuerySet[Judge]) -> None:
    judges.filter(failures_in_a_row__gt=0).update(failures_in_a_row=0)

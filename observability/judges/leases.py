"""One worker at a time calls models, so the budget and the limit on calls at once need no other lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from observability.judges.models import Call, Turn

# Renewed every second or so while calls are in flight, however long they take.
LEASE_TIME = timedelta(seconds=2 * settings.LEASE_SECONDS)


@contextmanager
def lease_on_calls() -> Iterator[UUID | None]:
    """The lease for the length of the block, or None if another worker has it."""
    Turn.objects.get_or_create(pk=1)
    holder, now = uuid4(), timezone.now()
    free = Turn.objects.filter(Q(expires_at=None) | Q(expires_at__lt=now))
    if not free.update(holder=holder, expires_at=now + LEASE_TIME):
        yield None
        return
    try:
        _take_over_lost_calls()
        yield holder
    finally:
        Turn.objects.filter(holder=holder).update(holder=None, expires_at=None)


def renew(holder: UUID) -> bool:
    """False if the lease has passed to another worker."""
    return bool(Turn.objects.filter(holder=holder).update(expires_at=timezone.now() + LEASE_TIME))


@transaction.atomic
def _take_over_lost_calls() -> None:
    """Whoever began them has died. Each attempt may be billed, so a failed copy stays to count it."""
    lost = Call.objects.filter(state=Call.State.RUNNING)
    Call.objects.bulk_create(
        Call(**attempt, state=Call.State.FAILED, reusable=False, error="Its worker stopped.")
        for attempt in lost.values("digest", "judge_id", "model", "started_at", "cost_usd")
    )
    lost.put_back()

"""One worker at a time calls models, so the budget and the limit on calls at once need no other lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from observability.judges.models import Call, CallLease


@contextmanager
def lease_on_calls() -> Iterator[CallLease | None]:
    """The lease for the length of the block, or None if another worker has it."""
    lease = CallLease.objects.get_or_create(pk=1)[0]
    if not lease.take_lease():
        yield None
        return
    with lease.holding():
        _take_over_lost_calls()
        yield lease


@transaction.atomic
def _take_over_lost_calls() -> None:
    """Whoever began them has died. Each attempt may be billed, so a failed copy stays to count it."""
    lost = Call.objects.filter(state=Call.State.RUNNING)
    Call.objects.bulk_create(
        Call(**attempt, state=Call.State.FAILED, reusable=False, error="Its worker stopped.")
        for attempt in lost.values("digest", "judge_id", "model", "started_at", "cost_usd")
    )
    lost.put_back()

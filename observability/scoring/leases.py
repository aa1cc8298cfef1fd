"""One worker at a time for each agent, since drift depends on the order of its sessions."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread
from uuid import uuid4

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from agents.faults import DATABASE_FAULTS
from agents.roster import lock_agents
from observability.scoring.models import Lease

LEASE_TIME = timedelta(seconds=settings.LEASE_SECONDS)
# A worker that takes longer is stuck, and is then treated as dead.
LONGEST_SHIFT = timedelta(minutes=15)


@contextmanager
def lease_on(agent_pk: int) -> Iterator[Lease | None]:
    """The lease on this agent for the length of the block, or None if another worker has it."""
    if not (lease := _take(agent_pk)):
        yield None
        return
    over = Event()
    Thread(target=_keep_renewing, args=[lease, over], name="lease", daemon=True).start()
    try:
        yield lease
    finally:
        over.set()
        Lease.objects.filter(pk=agent_pk, holder=lease.holder).update(holder=None, expires_at=None)


def _keep_renewing(lease: Lease, over: Event) -> None:
    """So that a worker on a long session is not taken for dead, and the session for what killed it."""
    held = Lease.objects.filter(pk=lease.pk, holder=lease.holder)
    deadline = timezone.now() + LONGEST_SHIFT
    while not over.wait(LEASE_TIME.total_seconds() / 4) and timezone.now() < deadline:
        with suppress(*DATABASE_FAULTS), closing(connection):
            held.update(expires_at=timezone.now() + LEASE_TIME)


@transaction.atomic
def _take(agent_pk: int) -> Lease | None:
    lock_agents([agent_pk])
    now = timezone.now()
    before = Lease.objects.filter(pk=agent_pk).first() or Lease()
    if before.expires_at and before.expires_at > now:
        return None
    lease = Lease(agent_id=agent_pk, holder=uuid4(), started_at=now, expires_at=now + LEASE_TIME)
    if before.holder:
        lease.careful, lease.died_on = True, before.working_on
        lease.fatal = before.working_on if before.working_on == before.died_on else None
    lease.save()
    return lease


def note_working_on(lease: Lease, session_pk: int) -> None:
    if lease.careful:
        Lease.objects.filter(pk=lease.pk, holder=lease.holder).update(working_on=session_pk)


def still_held(lease: Lease) -> bool:
    return Lease.objects.filter(pk=lease.pk, holder=lease.holder).exists()


def answered_since(agent_pk: int, rung_at: float) -> bool:
    """Whether a shift has begun since a ring. That shift rings again if it must, so this one is spare."""
    began = Lease.objects.filter(pk=agent_pk).values_list("started_at", flat=True).first()
    return began is not None and began.timestamp() > rung_at


def release_all() -> None:
    """For a server that knows its own worker died with it. A live holder only repeats a batch."""
    Lease.objects.filter(holder__isnull=False).update(expires_at=None)

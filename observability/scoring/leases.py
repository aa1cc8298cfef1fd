"""One worker at a time for each agent, since drift depends on the order of its sessions."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agents.roster import lock_agents
from observability.scoring.models import Lease

# Far longer than a batch takes, yet short enough that a dead worker's agent is soon picked up.
LEASE_TIME = timedelta(seconds=settings.LEASE_SECONDS)


@contextmanager
def turn_at(agent_pk: int) -> Iterator[Lease | None]:
    """The lease on this agent for the length of the block, or None if another worker has it."""
    lease = _take(agent_pk)
    try:
        yield lease
    finally:
        if lease:
            Lease.objects.filter(pk=agent_pk, holder=lease.holder).update(holder=None, expires_at=None)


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
    """Whether a turn has begun since a ring. That turn rings again if it must, so this one is spare."""
    began = Lease.objects.filter(pk=agent_pk).values_list("started_at", flat=True).first()
    return began is not None and began.timestamp() > rung_at


def release_all() -> None:
    """For a server that knows its own worker died with it. A live holder only repeats a batch."""
    Lease.objects.filter(holder__isnull=False).update(expires_at=None)

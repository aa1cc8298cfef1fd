"""One worker at a time for each agent, since drift depends on the order of its sessions."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from agents.roster import lock_agents
from observability.scoring.models import Lease

# Far longer than a batch takes, yet short enough that a dead worker's agent is soon picked up.
LEASE_TIME = timedelta(seconds=30)


@contextmanager
def turn_at(agent_pk: int) -> Iterator[Lease | None]:
    """The lease on this agent for the length of the block, or None if another worker has it."""
    now = timezone.now()
    with transaction.atomic():
        lock_agents([agent_pk])
        lease = None
        if not Lease.objects.filter(pk=agent_pk, expires_at__gt=now).exists():
            lease = Lease(agent_id=agent_pk, holder=uuid4(), expires_at=now + LEASE_TIME)
            lease.save()
    try:
        yield lease
    finally:
        if lease:
            Lease.objects.filter(pk=agent_pk, holder=lease.holder).delete()


def still_held(lease: Lease) -> bool:
    return Lease.objects.filter(pk=lease.pk, holder=lease.holder).exists()


def release_all() -> None:
    """For a server that knows its own worker died with it. A live holder only repeats a batch."""
    Lease.objects.all().delete()

"""The lease under which one worker at a time scores an agent."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import RLock

from django.db import transaction
from django.utils import timezone

from agents.actions import lock_agents
from observability.scoring.models import Lease

# Threads die together. After a death they take turns, or a second would be blamed on all their sessions.
_after_a_death = RLock()


@contextmanager
def lease_on(agent_pk: int) -> Iterator[Lease | None]:
    """Hold the agent's lease during the block, or yield None if another worker has it.

    An agent has one worker at a time, since drift depends on the order of its sessions.
    """
    if not (lease := _take_lease(agent_pk)):
        yield None
        return
    with lease.holding(), _after_a_death if lease.careful else nullcontext():
        yield lease


@transaction.atomic
def _take_lease(agent_pk: int) -> Lease | None:
    if not lock_agents([agent_pk]):  # Merged or erased since its task was queued.
        return None
    lease = Lease.objects.get_or_create(agent_id=agent_pk)[0]
    died = lease.holder is not None
    died_on = lease.working_on if died else None
    fatal = died_on if died_on == lease.died_on else None
    began = {"started_at": timezone.now(), "working_on": None}
    return lease if lease.take_lease(**began, careful=died, died_on=died_on, fatal=fatal) else None


def note_working_on(lease: Lease, session_pk: int) -> None:
    """After a worker's death, note each session as it is begun, to find one that kills workers."""
    if lease.careful:
        lease.if_held().update(working_on=session_pk)


def batch_began_since(agent_pk: int, enqueued_at: float) -> bool:
    """Whether a batch began after a task was enqueued.

    The task is then spare: that batch enqueues another if it must.
    """
    began = Lease.objects.filter(pk=agent_pk).values_list("started_at", flat=True).first()
    return began is not None and began.timestamp() > enqueued_at


def release_all() -> None:
    """Expire all leases, for a server whose own worker died with it. A live holder only repeats a batch."""
    Lease.objects.filter(holder__isnull=False).update(held_until=None)

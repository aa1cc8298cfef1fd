"""Row leases, so that one worker at a time does a job. Each subclass's task clears up after a dead worker."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from threading import Event, Thread
from time import monotonic
from typing import Any, ClassVar, Self
from uuid import uuid4

from django.conf import settings
from django.db import connection, models
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.database import DATABASE_FAULTS


def unheld() -> Q:
    """A filter for rows whose lease was given back or ran out."""
    return Q(holder=None) | ~Q(held_until__gt=timezone.now())


class Leased(models.Model):
    """A row that one worker at a time may hold, for a time that it keeps renewing."""

    # Null between batches. If still set after `held_until`, its worker died.
    holder = models.UUIDField(null=True)
    # When the lease runs out or, with no holder, when the last batch ended.
    held_until = models.DateTimeField(null=True)

    # A worker that does not ask `still_held` for this long is stuck, and is then treated as dead.
    stuck_after_seconds: ClassVar[float] = 15 * 60

    class Meta:
        abstract = True

    def take_lease(self, *only_if: Q, **changes: Any) -> bool:
        """Try to take the lease. True for just one of the workers that try, which then calls `holding`."""
        changes |= {"holder": uuid4(), "held_until": _new_end()}
        if not type(self)._base_manager.filter(unheld(), *only_if, pk=self.pk).update(**changes):
            return False
        for field, value in changes.items():
            setattr(self, field, value)
        return True

    @contextmanager
    def holding(self) -> Iterator[None]:
        """Renew the lease during the block, however long a model or a session takes, then release it."""
        over, self._seen_at = Event(), monotonic()
        Thread(target=self._keep_renewing, args=[over], name="lease", daemon=True).start()
        try:
            yield
        finally:
            over.set()
            self.if_held().update(holder=None, held_until=timezone.now())

    def if_held(self) -> QuerySet[Self]:
        """A queryset of this row, which is empty once the lease has passed to another worker."""
        return type(self)._base_manager.filter(pk=self.pk, holder=self.holder)

    def still_held(self) -> bool:
        self._seen_at = monotonic()
        return self.if_held().exists()

    def _keep_renewing(self, over: Event) -> None:
        while not over.wait(settings.LEASE_SECONDS / 4):
            if monotonic() - self._seen_at < self.stuck_after_seconds:
                with suppress(*DATABASE_FAULTS), closing(connection):
                    self.if_held().update(held_until=_new_end())


def _new_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)

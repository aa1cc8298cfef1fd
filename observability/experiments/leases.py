"""One worker at a time for each experiment, so that no run is paid for twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from observability.experiments.models import Experiment, Run

# Renewed every second or so, however long a model takes.
LEASE_TIME = timedelta(seconds=30)


@contextmanager
def lease_on_next() -> Iterator[Experiment | None]:
    """The experiment that has waited longest for a worker, held for the length of the block."""
    now = timezone.now()
    free = Experiment.objects.filter(held_until__lte=now)
    experiment = (
        free.filter(pk__in=Run.objects.with_work_left().values("experiment")).order_by("held_until").first()
    )
    holder = uuid4()
    if not experiment or not free.filter(pk=experiment.pk).update(holder=holder, held_until=now + LEASE_TIME):
        yield None
        return
    experiment.holder = holder
    try:
        # Whoever began these has stopped or died.
        experiment.runs.filter(state=Run.State.RUNNING).update(state=Run.State.WAITING)
        yield experiment
    finally:
        Experiment.objects.filter(holder=holder).update(holder=None, held_until=timezone.now())


def renew(experiment: Experiment) -> bool:
    """False if it has passed to another worker."""
    held = Experiment.objects.filter(pk=experiment.pk, holder=experiment.holder)
    return bool(held.update(held_until=timezone.now() + LEASE_TIME))

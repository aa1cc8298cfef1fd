"""One worker at a time for each experiment, so that no run is paid for twice."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models.functions import Coalesce

from observability.experiments.models import Experiment, Run
from observability.leases import unheld


@contextmanager
def lease_on_next() -> Iterator[Experiment | None]:
    """The experiment that has waited longest for a worker, held for the length of the block."""
    waiting = Experiment.objects.filter(unheld(), pk__in=Run.objects.with_work_left().values("experiment"))
    experiment = waiting.order_by(Coalesce("held_until", "created_at")).first()
    if not experiment or not experiment.take_lease():
        yield None
        return
    with experiment.holding():
        # Whoever began these has stopped or died.
        experiment.runs.filter(state=Run.State.RUNNING).update(state=Run.State.WAITING)
        yield experiment

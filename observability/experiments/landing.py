"""Storing what came back from a model. Whatever cannot be stored fails, or it would be paid for again."""

import logging
from collections.abc import Callable
from functools import partial

from django.db import transaction

from agents.faults import DATABASE_FAULTS
from observability.experiments.lab.run_log import RunLog
from observability.experiments.logs import store_log, store_verdicts
from observability.experiments.models import Experiment, Run, RunQuerySet
from observability.experiments.verdicts import MEASURES
from observability.llm import ModelError

logger = logging.getLogger(__name__)


def land_run(experiment: Experiment, run: Run, log: RunLog | ModelError, *, interrupted: bool) -> None:
    """Nothing is kept of a run that was cancelled meanwhile, or that another worker has taken over."""
    row = experiment.runs.filter(pk=run.pk, state=Run.State.RUNNING, experiment__holder=experiment.holder)
    if isinstance(log, ModelError):
        row.update(state=Run.State.FAILED, error=log.cause)
    elif interrupted and not log.succeeded:
        row.update(state=Run.State.WAITING)
    elif cause := _failure_of(partial(_store_run, run, row, log)):
        row.update(state=Run.State.FAILED, error=cause)


def land_verdicts(run: Run, judged: list[RunLog] | ModelError) -> None:
    cause = (
        judged.cause
        if isinstance(judged, ModelError)
        else _failure_of(partial(store_verdicts, run, judged[0]))
    )
    if cause:
        reasons = run.reasons | {judge: cause for judge in MEASURES if not getattr(run, judge)}
        Run.objects.filter(pk=run.pk).update(judging_due=False, reasons=reasons)


@transaction.atomic
def _store_run(run: Run, row: RunQuerySet, log: RunLog) -> None:
    if row.update(judging_due=log.succeeded and not run.is_baseline, met_an_outage=log.met_an_outage):
        # Under the row's id, so that a second try replaces the one that failed.
        store_log(run.experiment, log.model_copy(update={"run_id": run.run_id}))


def _failure_of(store: Callable[[], None]) -> str | None:
    try:
        store()
    except DATABASE_FAULTS:
        raise  # The database is busy or restarting, and the caller tries again.
    except Exception as error:
        logger.exception("Could not store a model's reply")
        return f"The reply could not be stored ({type(error).__name__})."
    return None

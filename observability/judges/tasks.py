"""The judges' worker. Only one at a time calls models, so their own limits need no other lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from observability.celery import app, enqueue
from observability.judges.batches import poll_due_batches, submit_batches
from observability.judges.calls import (
    drop_calls_to_former_models,
    live_calls,
    settle_unwanted_calls,
    start_calls,
    urgent_calls,
)
from observability.judges.judgements import advance_judgements, enrol_new_sessions
from observability.judges.models import Call, CallLease, Judgement, Trial
from observability.judges.trials import advance_trials, fail_waiting_trials
from observability.llm.budget import WorkerRunner, metered

# After this long a task starts only what a person is waiting for, and ends when its calls do.
TASK_SECONDS = 10


@app.task
def run_judges() -> None:
    if work_once():
        enqueue(run_judges)


def work_once() -> bool:
    """Judge for a while, and return whether work is left that could be done at once.

    Safe to run twice at once.
    """
    enrol_new_sessions()
    if not _anything_unfinished():
        return False
    with lease_on_calls() as lease:
        return lease is not None and _work(lease)


def _work(lease: CallLease) -> bool:
    with metered("judges") as meter, WorkerRunner(check_in=lease.still_held) as runner:
        deadline = time.monotonic() + TASK_SECONDS
        drop_calls_to_former_models()
        poll_due_batches(runner)
        while True:
            held = lease.still_held()
            going_on = held and time.monotonic() < deadline
            moved = advance_trials() + advance_judgements()
            if meter.is_spent():
                fail_waiting_trials()
            if held:
                moved += start_calls(runner, urgent_calls())
            if going_on:
                settle_unwanted_calls()
                moved += start_calls(runner, live_calls()) + submit_batches(runner)
            if not runner.collect() and not (going_on and moved):
                return not going_on


def _anything_unfinished() -> bool:
    return (
        Judgement.objects.filter(state__in=Judgement.UNFINISHED).exists()
        or Trial.objects.filter(result__isnull=True).exists()
        or Call.objects.unfinished().exists()
    )


@contextmanager
def lease_on_calls() -> Iterator[CallLease | None]:
    """Hold the lease on model calls during the block. Yields None if another worker has it."""
    lease = CallLease.objects.get_or_create(pk=1)[0]
    if not lease.take_lease():
        yield None
        return
    with lease.holding():
        _take_over_lost_calls()
        yield lease


@transaction.atomic
def _take_over_lost_calls() -> None:
    """Requeue the calls of a worker that died.

    Each attempt may be billed, so a failed copy stays to count it.
    """
    lost = Call.objects.filter(state=Call.State.RUNNING)
    Call.objects.bulk_create(
        Call(**attempt, state=Call.State.FAILED, reusable=False, error="Its worker stopped.")
        for attempt in lost.values("digest", "judge_id", "model", "started_at", "cost_usd")
    )
    lost.put_back()

"""A worker's shift: find what judges should read, ask the models, and store what they said."""

import time

from observability.judges.batches import collect_due_batches, submit_batches
from observability.judges.calling import live_calls, settle_unwanted_calls, start_calls, urgent_calls
from observability.judges.dropping import drop_calls_to_former_models
from observability.judges.flights import Flights
from observability.judges.judging import advance_judgements
from observability.judges.leases import lease_on_calls
from observability.judges.models import Call, CallLease, Judgement, Trial
from observability.judges.sampling import enrol_new_sessions
from observability.judges.trials import advance_trials
from observability.llm.choosing import calls_at_once

# After this it starts only what a person is waiting for, and ends with the calls in flight.
SHIFT_SECONDS = 10


def work_shift() -> bool:
    """Whether it left work that could be done at once. Safe to run twice at once."""
    enrol_new_sessions()
    if not _anything_unfinished():
        return False
    with lease_on_calls() as lease:
        return lease is not None and _work(lease)


def _work(lease: CallLease) -> bool:
    with Flights(calls_at_once(), lease.still_held) as flights:
        deadline = time.monotonic() + SHIFT_SECONDS
        drop_calls_to_former_models()
        collect_due_batches(flights)
        while True:
            held = lease.still_held()
            going_on = held and time.monotonic() < deadline
            moved = advance_trials() + advance_judgements()
            if held:
                moved += start_calls(flights, urgent_calls())
            if going_on:
                settle_unwanted_calls()
                moved += start_calls(flights, live_calls()) + submit_batches(flights)
            if not flights.land() and not (going_on and moved):
                return not going_on


def _anything_unfinished() -> bool:
    return (
        Judgement.objects.filter(state__in=Judgement.UNFINISHED).exists()
        or Trial.objects.filter(result__isnull=True).exists()
        or Call.objects.unfinished().exists()
    )

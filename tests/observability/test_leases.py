import time
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.actions import agent_named
from observability.experiments.models import Experiment
from observability.experiments.tasks import lease_on_next
from observability.judges.tasks import lease_on_calls
from observability.leases import Leased
from observability.scoring.leases import lease_on
from tests.support.cast import DESK
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(params=["scoring", "judges", "experiments"])
def take(request):
    agent_pk = agent_named(DESK).pk
    Experiment.objects.create().runs.create()
    ways = {"scoring": lambda: lease_on(agent_pk), "judges": lease_on_calls, "experiments": lease_on_next}
    return ways[request.param]


def end_of(lease):
    return type(lease).objects.get().held_until


def test_one_worker_holds_it_at_a_time_for_as_long_as_the_operator_set(take, settings):
    settings.LEASE_SECONDS = 3600
    with take() as first, take() as second:
        assert second is None
        assert timedelta(minutes=59) < end_of(first) - timezone.now() <= timedelta(hours=1)
    with take() as next_one:
        assert next_one.still_held()


def test_it_is_renewed_until_it_is_given_back(take, settings):
    settings.LEASE_SECONDS = 0.2
    with take() as lease:
        wait_for(lambda: end_of(lease) > lease.held_until + timedelta(seconds=0.2), "renewals")
    ended = end_of(lease)
    time.sleep(0.1)
    assert (end_of(lease), lease.still_held()) == (ended, False)


def test_a_worker_that_keeps_checking_in_is_not_stuck(take, settings, monkeypatch):
    settings.LEASE_SECONDS = 0.2
    monkeypatch.setattr(Leased, "stuck_after_seconds", 0.1)
    with take() as lease:
        long_after = lease.held_until + timedelta(seconds=0.3)
        wait_for(lambda: lease.still_held() and end_of(lease) > long_after, "renewals")


def test_a_worker_that_is_stuck_loses_it_and_cannot_free_its_successors(take, settings, monkeypatch):
    settings.LEASE_SECONDS = 0.2
    monkeypatch.setattr(Leased, "stuck_after_seconds", 0.1)
    shift = take()
    stuck = shift.__enter__()
    wait_for(lambda: end_of(stuck) < timezone.now(), "the lease to run out")
    with take() as successor:
        assert not stuck.still_held()
        shift.__exit__(None, None, None)
        assert successor.still_held()

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.roster import agent_named
from observability.scoring import leases
from observability.scoring.leases import lease_on
from observability.scoring.models import Lease
from tests.support.cast import DESK
from tests.support.processes import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def agent_pk(monkeypatch):
    monkeypatch.setattr(leases, "LEASE_TIME", timedelta(seconds=0.2))
    return agent_named(DESK).pk


def test_a_lease_is_renewed_for_as_long_as_its_turn_lasts(agent_pk):
    with lease_on(agent_pk) as lease:
        wait_for(lambda: Lease.objects.get().expires_at > lease.expires_at + leases.LEASE_TIME, "renewals")
        assert Lease.objects.get().holder == lease.holder
    time.sleep(0.1)
    assert Lease.objects.get().expires_at is None


def test_a_worker_that_is_stuck_loses_its_lease(agent_pk, monkeypatch):
    monkeypatch.setattr(leases, "LONGEST_SHIFT", timedelta(seconds=0.1))
    with lease_on(agent_pk):
        wait_for(lambda: Lease.objects.get().expires_at < timezone.now(), "the lease to run out")
        with lease_on(agent_pk) as taken_over:
            assert taken_over.careful

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier, BrokenBarrierError
from uuid import uuid4

from django.db import connection

from agents.actions import agent_named
from observability.scoring import tasks
from observability.scoring.leases import lease_on, note_working_on, release_all
from observability.scoring.models import Lease
from tests.support.cast import DESK


def test_only_a_session_on_which_two_workers_in_a_row_died_is_fatal(db):
    agent_pk = agent_named(DESK).pk
    with lease_on(agent_pk) as first:
        release_all()
        with lease_on(agent_pk) as second:
            note_working_on(second, 7)
            release_all()
            with lease_on(agent_pk) as third:
                note_working_on(third, 7)
                release_all()
                with lease_on(agent_pk) as fourth:
                    pass
    with lease_on(agent_pk) as after_a_good_batch:
        leases = first, second, third, fourth, after_a_good_batch
    assert [one.careful for one in leases] == [False, True, True, True, False]
    assert [one.fatal for one in leases] == [None, None, None, 7, None]


def test_after_a_death_threads_take_turns_so_that_a_second_has_one_suspect(transactional_db, monkeypatch):
    pks = [Lease.objects.create(agent=agent_named(name), holder=uuid4()).pk for name in ("one", "two")]
    steps, both_began = [], Barrier(2)

    def work(lease):
        steps.append("began")
        with suppress(BrokenBarrierError):
            both_began.wait(0.5)
        steps.append("ended")

    def score(pk):
        with closing(connection):
            return tasks.score_next_batch(pk)

    monkeypatch.setattr(tasks, "replay_next", work)
    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(score, pks))
    assert steps == ["began", "ended"] * 2


def test_an_agent_that_has_gone_since_its_task_was_queued_is_passed_over(db):
    assert not tasks.score_next_batch(987_654)
    assert not Lease.objects.exists()

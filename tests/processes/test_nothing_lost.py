"""Whatever breaks, each acknowledged session is stored once and scored, and nothing is paid or told twice."""

import os
import resource
import signal
from contextlib import ExitStack, closing

import pytest
from redis import Redis

from tests.support.ordeal import Ordeal
from tests.support.processes import free_port, redis_on, wait_for
from tests.support.webhook import webhook


@pytest.fixture
def ordeal(onmission, model_server):
    with webhook() as listening:
        ordeal = Ordeal(onmission, model_server, listening)
        yield ordeal
        ordeal.let_answers_come()


class Cluster:
    def __init__(self, onmission, postgres):
        self.onmission, self.postgres = onmission, postgres
        self.redis, self.redis_port = ExitStack(), free_port()
        onmission.env["ONMISSION_DATABASE_URL"] = postgres.url
        onmission.env["ONMISSION_REDIS_URL"] = f"redis://127.0.0.1:{self.redis_port}"

    def start_redis(self):
        self.redis.enter_context(redis_on(self.redis_port))

    def start_worker(self):
        # One process each for the model and the webhook that keep it waiting, and one to score.
        self.worker = self.onmission.start("worker", "--beat", "--concurrency", "3")


@pytest.fixture
def cluster(postgres, onmission, ordeal):
    cluster = Cluster(onmission, postgres)
    with cluster.redis:
        cluster.start_redis()
        onmission.serve()
        cluster.start_worker()
        ordeal.begin()
        yield cluster
        os.killpg(cluster.worker.pid, signal.SIGKILL)


def kill_while_scoring(process, onmission):
    """Frozen first, to be sure that it dies in the middle of a turn."""

    def is_caught():
        os.killpg(process.pid, signal.SIGCONT)
        if not onmission.query(scoring):
            return False
        os.killpg(process.pid, signal.SIGSTOP)
        return onmission.query(scoring)

    scoring = "SELECT 1 FROM scoring_lease WHERE holder IS NOT NULL"
    wait_for(is_caught, "a turn at scoring")
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def test_the_server_is_killed_under_load(onmission, ordeal):
    port = str(free_port())
    onmission.serve("--port", port)
    ordeal.begin()
    with ordeal.under_load():
        kill_while_scoring(onmission.server, onmission)
        ordeal.wait_for_refusals(None)
        ordeal.let_answers_come()
        onmission.serve("--port", port)
    ordeal.assert_nothing_lost(calls_cut_off=1)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits a running process")
def test_the_disk_fills_up(onmission, ordeal):
    onmission.serve()
    ordeal.begin()
    ordeal.hold_an_alert()
    with ordeal.under_load():
        room = resource.prlimit(onmission.server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(onmission.server.pid, resource.RLIMIT_FSIZE, (0, room[1]))
        ordeal.let_answers_come()
        ordeal.wait_for_refusals(503)
        ordeal.refusals.clear()
        ordeal.wait_for_refusals(503)
        resource.prlimit(onmission.server.pid, resource.RLIMIT_FSIZE, room)
    ordeal.assert_nothing_lost()
    assert onmission.query("PRAGMA integrity_check") == [("ok",)]


def test_a_worker_is_killed_in_the_middle_of_its_tasks(cluster, onmission, ordeal):
    with ordeal.under_load():
        kill_while_scoring(cluster.worker, onmission)
        ordeal.let_answers_come()
        cluster.start_worker()
    ordeal.assert_nothing_lost(calls_cut_off=1)
    assert not ordeal.refusals


def test_redis_is_flushed_stopped_and_started_again(cluster, ordeal):
    ordeal.hold_an_alert()
    with ordeal.under_load():
        with closing(Redis("127.0.0.1", cluster.redis_port)) as redis:
            redis.flushall()
        ordeal.wait_for_more_sessions()
        cluster.redis.close()
        ordeal.let_answers_come()
        wait_for(lambda: "celery.beat" in cluster.onmission.log.read_text(), "beat to miss Redis")
        ordeal.wait_for_more_sessions()
        cluster.start_redis()
    ordeal.assert_nothing_lost()
    assert not ordeal.refusals


def test_postgres_is_restarted(cluster, ordeal):
    ordeal.hold_an_alert()
    with ordeal.under_load():
        cluster.postgres.stop()
        ordeal.let_answers_come()
        ordeal.wait_for_refusals(503)
        cluster.postgres.start()
    ordeal.assert_nothing_lost()

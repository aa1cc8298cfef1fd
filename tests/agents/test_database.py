import gc
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from django.db import OperationalError, connection, transaction

from agents.database import busy_timeout


@pytest.fixture
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no single write lock")
def test_a_writer_that_once_gave_up_gets_its_turn_though_the_holder_collects_garbage(
    transactional_db, no_automatic_collection
):
    gave_up = Event()

    def give_up_and_then_wait():
        with closing(connection):
            try:
                with busy_timeout(0), transaction.atomic():
                    pass
            except OperationalError:
                gave_up.set()
            with busy_timeout(10_000), transaction.atomic():
                return "got its turn"

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            writer = pool.submit(give_up_and_then_wait)
            assert gave_up.wait(60)
            time.sleep(0.1)  # For it to begin waiting, which SQLite gives no way to see.
            gc.collect()
        assert writer.result() == "got its turn"

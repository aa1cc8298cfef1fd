"""Celery: on threads of the server, or as a process of its own on Redis."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from celery.beat import Service
from django.conf import settings
from django.db import connections

from observability.celery import QUEUES, SCORING_QUEUE, app, make_app, stopping
from observability.cli.terminal import refuse
from observability.scoring.embedding_model import adopt_chosen_model, prepare_matcher
from observability.scoring.leases import release_all

# Each thread scores a different agent, so that a huge session holds up no other agent. The embedding model
# runs outside the interpreter's lock, and so on further cores. More threads would only slow the pages.
_SCORING_THREADS = 3


@contextmanager
def embedded_worker() -> Iterator[None]:
    release_all()
    adopt_chosen_model()
    prepare_matcher()
    # No prefetch limit: on this broker, a worker at its limit idles for seconds between tasks.
    options: dict[str, Any] = {"pool_cls": "threads", "prefetch_multiplier": 0}
    workers = [
        make_app(current=False).WorkController(
            queues=[queue], concurrency=_SCORING_THREADS if queue == SCORING_QUEUE else 1, **options
        )
        for queue in QUEUES
    ]
    beat = Service(app, max_interval=1, scheduler_cls=app.conf.beat_scheduler)
    for start in (*(worker.start for worker in workers), beat.start):
        Thread(target=start, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        beat.stop()
        for worker in workers:
            worker.stop()


def run_worker(*, beat: bool, concurrency: int | None) -> None:
    if not settings.REDIS_URL:
        refuse("A separate worker needs ONMISSION_REDIS_URL. Without it, `onmission serve` scores by itself.")
    if beat:
        adopt_chosen_model()
    prepare_matcher()
    connections.close_all()  # A connection must not be shared with the processes forked from here.
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    options += ["--beat"] if beat else []
    options += [f"--concurrency={concurrency}"] if concurrency else []
    options += ["--pool=threads"] if sys.platform == "win32" else []
    app.worker_main(["worker", *options])

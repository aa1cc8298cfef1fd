"""The Celery app. A task only wakes a worker: the database says what work is waiting."""

import logging
import os
from datetime import UTC, datetime
from threading import Event
from typing import Any

from celery import Celery
from kombu import Queue
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "observability.settings")

logger = logging.getLogger(__name__)

SCORING_QUEUE = "onmission"
# For making sessions of spans, which a long batch of scoring must not hold up.
SPANS_QUEUE = "onmission-spans"
# For what a person is waiting on, which must not queue behind a backlog of sessions.
QUICK_QUEUE = "onmission-quick"
# For what waits on another machine, or comes with the clock.
ERRANDS_QUEUE = "onmission-errands"
# For calls to models, which can take minutes.
JUDGES_QUEUE = "onmission-judges"
# An experiment can take hours, and holds up neither the judges nor a manager's question to a model.
EXPERIMENTS_QUEUE = "onmission-experiments"
QUESTIONS_QUEUE = "onmission-questions"
QUEUES = (
    SCORING_QUEUE,
    SPANS_QUEUE,
    QUICK_QUEUE,
    ERRANDS_QUEUE,
    JUDGES_QUEUE,
    EXPERIMENTS_QUEUE,
    QUESTIONS_QUEUE,
)

_ROUTES = {
    "observability.judges.tasks.*": JUDGES_QUEUE,
    "observability.assistance.tasks.ask_the_model": JUDGES_QUEUE,
    "observability.assistance.tasks.release_held_flags": ERRANDS_QUEUE,
    "observability.experiments.tasks.*": EXPERIMENTS_QUEUE,
    "observability.interrogations.tasks.*": QUESTIONS_QUEUE,
    "observability.scoring.tasks.assemble_spans": SPANS_QUEUE,
    "observability.scoring.tasks.preview_directives": QUICK_QUEUE,
    "observability.scoring.tasks.fetch_missing_model": ERRANDS_QUEUE,
    **{
        f"observability.{package}.tasks.*": ERRANDS_QUEUE
        for package in ("results", "reviews", "audits", "alerts", "privacy", "backups")
    },
}
_EVERY_SECONDS = {
    "observability.scoring.tasks.sweep": 3,
    "observability.scoring.tasks.fetch_missing_model": 600,
    "observability.results.tasks.refresh_stale_results": 3,
    "observability.reviews.tasks.prepare_reviews": 60,
    "observability.audits.tasks.watch_fixes": 60,
    "observability.alerts.tasks.send_notifications": 3,
    "observability.alerts.tasks.look_for_alerts": 300,
    "observability.judges.tasks.run_judges": 3,
    "observability.assistance.tasks.ask_the_model": 3,
    "observability.assistance.tasks.release_held_flags": 10,
    "observability.experiments.tasks.run_experiments": 3,
    "observability.interrogations.tasks.answer_waiting": 10,
    "observability.privacy.tasks.apply_retention": 600,
    "observability.privacy.tasks.backfill_redaction": 60,
    "observability.backups.tasks.prune_upgrade_copies": 3600,
}
# Tasks that also run at startup. Beat first waits a whole interval, which a short-lived server never reaches.
_ALSO_AT_START = {
    "observability.privacy.tasks.apply_retention",
    "observability.backups.tasks.prune_upgrade_copies",
}
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)

# Set when the workers inside the server are to stop, which a long task would otherwise hold up.
stopping = Event()


def make_app(*, current: bool) -> Celery:
    """Build a Celery app. Queues are a setting of the app, so each worker inside the server needs its own."""
    app = Celery("onmission", set_as_current=current)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    app.conf.update(
        task_default_queue=SCORING_QUEUE,
        task_queues=[Queue(name, routing_key=name) for name in QUEUES],
        task_routes={name: {"queue": queue} for name, queue in _ROUTES.items()},
        task_ignore_result=True,
        # The sweep makes up for a failed enqueue, so that must not hold up the request.
        task_publish_retry=False,
        broker_transport_options={"polling_interval": 0.05, "socket_connect_timeout": 1, "max_retries": 0},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        beat_scheduler="celery.beat:Scheduler",
        beat_schedule={
            name: {
                "task": name,
                "schedule": seconds,
                "options": {"expires": 10 * seconds},
                "last_run_at": _LONG_AGO if name in _ALSO_AT_START else None,
            }
            for name, seconds in _EVERY_SECONDS.items()
        },
    )
    app.autodiscover_tasks()
    return app


app = make_app(current=True)


def enqueue(task: Any, *arguments: float) -> None:
    """Queue a task for work that is already stored, and so is not lost if the queue is down."""
    try:
        task.delay(*arguments)
    except OperationalError as error:
        logger.warning("Cannot reach the task queue (%s). The work is stored, and will be done later.", error)

"""The Celery app. The broker is only a doorbell: the database says what work is waiting."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "observability.settings")

SWEEP_SECONDS = 3

app = Celery("onmission")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_default_queue="onmission",
    task_ignore_result=True,
    # A ring that fails is made up for by the sweep, so it must not hold up the request that sent it.
    task_publish_retry=False,
    broker_transport_options={"polling_interval": 0.05, "socket_connect_timeout": 1, "max_retries": 0},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "sweep": {
            "task": "observability.scoring.tasks.sweep",
            "schedule": SWEEP_SECONDS,
            "options": {"expires": 10 * SWEEP_SECONDS},
        }
    },
)
app.autodiscover_tasks()

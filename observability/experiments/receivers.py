from typing import Any

from django.dispatch import receiver

from agents.models import Session
from agents.runs import Record
from agents.signals import run_stored
from observability.experiments.filing import file_run


@receiver(run_stored)
def _file_run(session: Session, record: Record, **_: Any) -> None:
    file_run(session, record)

from collections.abc import Iterable
from typing import Any

from django.dispatch import receiver

from agents.signals import sessions_changed
from agents.spans.succession import BOOKKEEPING
from observability.results.models import Comparison, DailyTotal
from observability.results.totals import mark_stale

BOOKKEEPING.update((Comparison, DailyTotal))


@receiver(sessions_changed)
def _mark_their_days(sessions: Iterable[Any], **_: Any) -> None:
    mark_stale((one.agent_id, one.started_at) for one in sessions)

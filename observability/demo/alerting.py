"""The alerts that the demo's agents would have raised as they worked. The demo has no address to send to."""

from datetime import datetime

from django.db import transaction

from agents.actions import lock_agents
from agents.models import Agent
from observability.alerts.raising import alert_on_flag, alert_on_worsening, grave, raise_digest
from observability.results.actions import refresh_results
from observability.scoring.models import Flag


def raise_alerts(since: datetime) -> None:
    """Raise the alerts that the demo's sessions would have: imported history raises none by itself."""
    for flag in (
        grave(Flag.objects.upheld()).filter(session__started_at__gte=since).order_by("session__started_at")
    ):
        alert_on_flag(flag, flag.session.ended_at or flag.session.started_at)
    refresh_results()
    for agent_pk in Agent.objects.values_list("pk", flat=True):
        with transaction.atomic():
            lock_agents([agent_pk])
            alert_on_worsening(agent_pk, with_history=True)
    raise_digest()

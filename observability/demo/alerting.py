"""The alerts that the demo's agents would have raised as they worked. The demo has no address to send to."""

from datetime import datetime

from observability.alerts.raising import alert_on_flag, grave, raise_digest
from observability.scoring.models import Flag


def raise_alerts(since: datetime) -> None:
    """Its sessions are imported, and history raises none by itself."""
    for flag in (
        grave(Flag.objects.upheld()).filter(session__started_at__gte=since).order_by("session__started_at")
    ):
        alert_on_flag(flag, flag.session.ended_at or flag.session.started_at)
    raise_digest()

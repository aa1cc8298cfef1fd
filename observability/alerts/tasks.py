from observability.alerts.actions import alert_after_false_alarms, alert_on_silence, raise_digest
from observability.alerts.notifications import send_waiting
from observability.celery import app


@app.task
def send_notifications() -> None:
    send_waiting()


@app.task
def look_for_alerts() -> None:
    """Raise the alerts that come with the passing of time, and not with a session."""
    alert_after_false_alarms()
    alert_on_silence()
    raise_digest()

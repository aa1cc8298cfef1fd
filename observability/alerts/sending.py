"""Delivering notifications, and trying again when that fails."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from agents.safeguards.models import redactor_in_force
from observability.alerts.addresses import NotSentError, addresses, inert
from observability.alerts.models import Notification
from observability.patience import patiently

# Waits of 1, 2, 4… minutes, so the last attempt comes about 17 hours after the first.
MAX_ATTEMPTS = 11
# A send that fails takes seconds, and other work shares the queue.
_AT_A_TIME = 20
_ADDRESS_GONE = "This address is no longer in ONMISSION_NOTIFY_URLS."


def send_waiting() -> None:
    waiting = Notification.objects.filter(next_attempt_at__lte=timezone.now()).select_related("alert")
    for notification in waiting.order_by("next_attempt_at")[:_AT_A_TIME]:
        # Booking the next attempt first claims this one, and is what retries it if this worker dies.
        attempts = notification.attempts + 1
        retry_at = (
            timezone.now() + timedelta(minutes=2**notification.attempts) if attempts < MAX_ATTEMPTS else None
        )
        row = Notification.objects.filter(pk=notification.pk)
        if not row.filter(attempts=notification.attempts, sent_at=None).update(
            attempts=attempts, next_attempt_at=retry_at
        ):
            continue
        try:
            _send(notification)
        except NotSentError as error:
            row.update(error=str(error))
        else:
            patiently(partial(row.update, sent_at=timezone.now(), next_attempt_at=None, error=""))


def _send(notification: Notification) -> None:
    address = next((one for one in addresses() if one.digest == notification.address_digest), None)
    if address is None:
        raise NotSentError(_ADDRESS_GONE)
    alert = notification.alert
    link = settings.PUBLIC_URL + alert.get_absolute_url()
    address.send(
        " ".join(inert(alert.title).split()), f"{inert(redactor_in_force().text(alert.text))}\n{link}"
    )


def undelivered() -> QuerySet[Notification]:
    """Failed notifications, except those given up on whose address is gone: no retry could send them."""
    failed = Notification.objects.filter(sent_at=None).exclude(error="")
    return failed.exclude(error=_ADDRESS_GONE, next_attempt_at=None)


def retry_now() -> None:
    undelivered().update(next_attempt_at=timezone.now(), error="")

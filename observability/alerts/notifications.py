"""Sending alerts to the operator's Apprise addresses, with retries."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.safeguards.models import redactor_in_force
from observability.alerts.models import Notification
from observability.retries import write_with_retries

# An address may hold commas of its own, so the list is cut only where a new scheme begins.
_NEXT_ADDRESS = re.compile(r"[\s,]+(?=[a-z0-9]+://)", re.IGNORECASE)
# Each service has its own markup and its own ways to ping a channel. Look-alikes mean nothing to any.
_LOOK_ALIKES = str.maketrans("@<>*~`|[]#&\\", "＠‹›∗∼′¦⟦⟧＃＆∖")
# Inside a word, as in a tool's name, an underscore is no markup, and a dot before that word makes no host.
_EMPHASIS = re.compile(r"(?<![^\W_])(?<!_)_++|_++(?![^\W_])")
_LINK = re.compile(r"(?<=\w)\.(?=[a-z]{2})(?![a-z0-9]++_)|(?<=\w):(?=[/\w+-])(?!\d)", re.IGNORECASE)


# Waits of 1, 2, 4… minutes, so the last attempt comes about 17 hours after the first.
MAX_ATTEMPTS = 11
# Notifications sent per task. A send that fails takes seconds, and other work shares the queue.
_AT_A_TIME = 20


class NotSentError(Exception):
    """A notification could not be sent. The message says why, and never repeats the address."""


def inert(text: str) -> str:
    """Defuse text from a transcript, so that it cannot ping anyone, add markup or become a link."""
    plain = _EMPHASIS.sub(" ", text.translate(_LOOK_ALIKES))
    return _LINK.sub(lambda found: "․" if found[0] == "." else "∶", plain)


@dataclass(frozen=True)
class Address:
    """One Apprise URL from ONMISSION_NOTIFY_URLS."""

    url: str = field(repr=False)
    number: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{settings.SECRET_KEY}{self.url}".encode()).hexdigest()

    @property
    def name(self) -> str:
        scheme, found, _ = self.url.partition("://")
        return f"Address {self.number} ({scheme})" if found else f"Address {self.number}"

    def send(self, title: str, body: str) -> None:
        import apprise  # Only here: it loads over a hundred services.

        sender = apprise.Apprise()
        if not sender.add(self.url):
            raise NotSentError("Apprise cannot read this address. Check ONMISSION_NOTIFY_URLS.")
        if not sender.notify(body, title, body_format=apprise.NotifyFormat.TEXT):
            raise NotSentError("It could not be reached, or refused the message. The server's log has more.")


def addresses() -> list[Address]:
    urls = dict.fromkeys(
        url for part in _NEXT_ADDRESS.split(settings.NOTIFY_URLS) if (url := part.strip(" ,"))
    )
    return [Address(url, number) for number, url in enumerate(urls, 1)]


def send_waiting() -> None:
    waiting = Notification.objects.filter(next_attempt_at__lte=timezone.now()).select_related("alert")
    for notification in waiting.order_by("next_attempt_at")[:_AT_A_TIME]:
        # Scheduling the next attempt first claims this one, and retries it if this worker dies.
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
            write_with_retries(partial(row.update, sent_at=timezone.now(), next_attempt_at=None, error=""))


def _send(notification: Notification) -> None:
    address = next((one for one in addresses() if one.digest == notification.address_digest), None)
    if address is None:
        raise NotSentError("This address is no longer in ONMISSION_NOTIFY_URLS.")
    alert = notification.alert
    link = settings.PUBLIC_URL + alert.get_absolute_url()
    address.send(
        " ".join(inert(alert.title).split()), f"{inert(redactor_in_force().text(alert.text))}\n{link}"
    )


def undelivered() -> QuerySet[Notification]:
    """Failed notifications, except those given up on whose address is gone: no retry could send them."""
    failed = Notification.objects.filter(sent_at=None).exclude(error="")
    return failed.exclude(~Q(address_digest__in=[one.digest for one in addresses()]), next_attempt_at=None)

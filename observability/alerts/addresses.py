"""The operator's addresses, and sending to one."""

import hashlib
import re
from dataclasses import dataclass, field

from django.conf import settings

# An address may hold commas of its own, so the list is cut only where a new scheme begins.
_NEXT_ADDRESS = re.compile(r"[\s,]+(?=[a-z0-9]+://)", re.IGNORECASE)
# Each service has its own markup and its own ways to ping a channel. Look-alikes mean nothing to any.
_LOOK_ALIKES = str.maketrans("@<>*~`|[]#&\\", "＠‹›∗∼′¦⟦⟧＃＆∖")
# Inside a word, as in a tool's name, an underscore is no markup, and a dot before that word makes no host.
_EMPHASIS = re.compile(r"(?<![^\W_])(?<!_)_++|_++(?![^\W_])")
_LINK = re.compile(r"(?<=\w)\.(?=[a-z]{2})(?![a-z0-9]++_)|(?<=\w):(?=[/\w+-])(?!\d)", re.IGNORECASE)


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

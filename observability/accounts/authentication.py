"""Signing in and out, the limits on guessing a password or a link, and the signed links that `serve` prints.

A stranger's guesses count against their address long before they count against the name. A browser
in which a person has signed in before has a count of its own, which no stranger can use up.
"""

import ipaddress
import math
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.conf import settings
from django.contrib.auth import login, logout
from django.core import signing
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agents.text import counted
from observability.accounts.activity import VISITOR, Topic, log_activity
from observability.accounts.models import Attempts, User

WINDOW = timedelta(minutes=15)
TRIES = 5
TRIES_FROM_AN_ADDRESS = 30
TRIES_AT_A_NAME = 50

_KNOWN_FOR = timedelta(days=365)


Purpose = Literal["setup", "demo"]

_LINK_LIFETIME = timedelta(days=7)


class TooManyTriesError(Exception):
    """A limit on guesses is used up for now."""

    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        super().__init__(f"Too many tries. Try again in {counted(math.ceil(self.seconds / 60), 'minute')}.")


@dataclass(frozen=True)
class Throttle:
    """How many wrong guesses one source may make in a window."""

    source: str
    tries: int


def address_of(request: HttpRequest) -> str:
    """The client's IP address. Never from a header: the web server has applied a trusted proxy's."""
    return str(request.META.get("REMOTE_ADDR", ""))


def limits_on_password(request: HttpRequest, name: str) -> list[Throttle]:
    person = User.objects.named(name)
    if person and (browser := _known_browser(request, person)):
        return [_limit(TRIES, "browser", browser)]
    # The key includes the password's hash, so that a reset starts the count afresh.
    account, network = f"{name.casefold()} {person.password if person else ''}", _network(request)
    return [
        _limit(TRIES, "name at address", network, account),
        _limit(TRIES_FROM_AN_ADDRESS, "address", network),
        _limit(TRIES_AT_A_NAME, "name", account),
    ]


@transaction.atomic
def take_try(limits: list[Throttle]) -> None:
    """Count a guess before it is checked, so that guesses sent all at once get no more tries."""
    now = timezone.now()
    for limit in limits:
        row, _ = Attempts.objects.select_for_update().get_or_create(source=limit.source)
        if row.since <= now - WINDOW or not row.count:
            row.count, row.since = 0, now
        if row.count >= limit.tries:
            raise TooManyTriesError(row.since + WINDOW - now)
        row.count += 1
        row.save()


def give_back_try(limits: list[Throttle]) -> None:
    """Refund a correct guess. The wider counts keep their failures, which may be someone else's."""
    narrowest, *wider = limits
    Attempts.objects.filter(source=narrowest.source).delete()
    for limit in wider:
        Attempts.objects.filter(source=limit.source, count__gt=0).update(count=F("count") - 1)
    Attempts.objects.filter(since__lt=timezone.now() - 2 * WINDOW).delete()


def sign_in(request: HttpRequest, response: HttpResponse, person: User) -> HttpResponse:
    login(request, person)
    log_activity(person, f"signed in from {address_of(request)}", Topic.SIGN_INS)
    remember_browser(response, person)
    return response


def sign_out(request: HttpRequest) -> None:
    if isinstance(request.user, User):
        log_activity(request.user, "signed out", Topic.SIGN_INS)
    logout(request)


def remember_browser(response: HttpResponse, person: User) -> None:
    response.set_signed_cookie(
        _cookie_name(),
        secrets.token_hex(16),
        salt=person.get_session_auth_hash(),
        max_age=_KNOWN_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _known_browser(request: HttpRequest, person: User) -> str | None:
    return request.get_signed_cookie(_cookie_name(), None, person.get_session_auth_hash(), _KNOWN_FOR)


def _cookie_name() -> str:
    return f"{settings.SESSION_COOKIE_NAME}_browser"


def _network(request: HttpRequest) -> str:
    """The client's address or, for IPv6, its /64: one subscriber has all of that to choose from."""
    try:
        address = ipaddress.IPv6Address(address_of(request))
    except ValueError:
        return address_of(request)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def _limit(tries: int, *source: str) -> Throttle:
    """A limit under a keyed hash of its source, since what is typed as a name is sometimes a password."""
    return Throttle(salted_hmac("throttle", repr(source), algorithm="sha256").hexdigest(), tries)


def needs_setup() -> bool:
    """True until there is an admin, which is what makes the setup link work only once."""
    return not User.objects.filter(role=User.Role.ADMIN).exists()


def link_for(purpose: Purpose) -> str:
    signature = signing.TimestampSigner(sep=".").sign(purpose).removeprefix(f"{purpose}.")
    return reverse(purpose, args=[signature])


def accepts_link(request: HttpRequest, purpose: Purpose, signature: str) -> bool:
    take_try(limits := [_limit(TRIES, "link", _network(request))])
    try:
        signing.TimestampSigner(sep=".").unsign(f"{purpose}.{signature}", max_age=_LINK_LIFETIME)
    except signing.BadSignature:
        what = f"tried a wrong or expired {purpose} link, from {address_of(request)}"
        log_activity(VISITOR, what, Topic.SIGN_INS)
        return False
    give_back_try(limits)
    return True

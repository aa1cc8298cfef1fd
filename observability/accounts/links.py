"""The links that `serve` prints: one sets up the first admin, the other opens the demo."""

from datetime import timedelta
from typing import Literal

from django.core import signing
from django.urls import reverse

from observability.accounts.models import User

Purpose = Literal["setup", "demo"]

_LIFETIME = timedelta(days=7)


def needs_setup() -> bool:
    """True until there is an admin, which is what makes the setup link work only once."""
    return not User.objects.filter(role=User.Role.ADMIN).exists()


def link_for(purpose: Purpose) -> str:
    signature = signing.TimestampSigner(sep=".").sign(purpose).removeprefix(f"{purpose}.")
    return reverse(purpose, args=[signature])


def is_genuine(purpose: Purpose, signature: str) -> bool:
    try:
        signing.TimestampSigner(sep=".").unsign(f"{purpose}.{signature}", max_age=_LIFETIME)
    except signing.BadSignature:
        return False
    return True

"""Making and checking API tokens. Only a digest is stored, so a token can be shown just once."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, transaction
from django.urls import reverse
from django.utils import timezone

from agents.database import busy_timeout
from agents.models import Agent
from observability.accounts.activity import SYSTEM, Actor, Topic, log_activity
from observability.accounts.models import Token

# Noting every use would turn each read into a write.
_LAST_USE_PRECISION = timedelta(minutes=1)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def create_token(name: str, agent: Agent | None = None, *, by: Actor = SYSTEM) -> str:
    """Create a token and return its secret. Only a digest is stored, so it can be shown just once."""
    secret = f"om_{secrets.token_urlsafe(32)}"
    _log(by, "made", Token.objects.create(name=name, agent=agent, digest=_digest(secret)))
    return secret


@transaction.atomic
def revoke_token(token: Token, *, by: Actor) -> None:
    token.delete()
    _log(by, "revoked", token)


def _log(by: Actor, verb: str, token: Token) -> None:
    rights = f"for {token.agent}" if token.agent else "with a manager's rights"
    what = f"{verb} the token “{token.name}”, {rights}"
    log_activity(by, what, Topic.TOKENS, link=reverse("tokens"), agent=token.agent)


def use_token(secret: str) -> Token | None:
    token = Token.objects.select_related("agent").filter(digest=_digest(secret)).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > _LAST_USE_PRECISION):
        # The guard cannot wait, and /metrics is most needed when nothing can be written.
        with busy_timeout(100), suppress(DatabaseError), transaction.atomic():
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token

"""Making and checking API tokens. Only a digest is stored, so a token can be shown just once."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from agents.models import Agent
from observability.accounts.models import Token

# Noting every use would turn each read into a write.
_LAST_USE_PRECISION = timedelta(minutes=1)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(name: str, agent: Agent | None = None) -> str:
    secret = f"om_{secrets.token_urlsafe(32)}"
    Token.objects.create(name=name, agent=agent, digest=_digest(secret))
    return secret


def use_token(secret: str) -> Token | None:
    token = Token.objects.select_related("agent").filter(digest=_digest(secret)).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > _LAST_USE_PRECISION):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token

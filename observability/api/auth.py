"""Who is calling. A route takes a manager's token unless it says that agents may call it too."""

from typing import cast
from urllib.parse import unquote

from django.http import HttpRequest
from ninja.errors import AuthorizationError
from ninja.security import HttpBearer

from agents.actions import find_agent, reload_agent
from agents.models import Agent
from observability.accounts.actions import use_token
from observability.accounts.models import Token


class AnyToken(HttpBearer):
    """Bearer authentication that accepts an agent's token or a manager's."""

    def __call__(self, request: HttpRequest) -> Token | None:
        # OTEL_EXPORTER_OTLP_HEADERS is percent-encoded, and some senders pass it on as it stands.
        scheme, _, token = unquote(request.headers.get("Authorization", "")).partition(" ")
        return self.authenticate(request, token) if scheme.lower() == "bearer" else None

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = use_token(token.strip())
        if found and found.agent and not found.agent.in_fleet:
            raise AuthorizationError(
                message=f"Nothing sent as {found.agent.name} would be scored. Make a token for another name."
            )
        return found


class ManagerToken(AnyToken):
    """Bearer authentication that accepts only a manager's token."""

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = super().authenticate(request, token)
        if found and found.agent:
            raise AuthorizationError(message="This needs a manager's token, and that one is an agent's.")
        return found


def token_of(request: HttpRequest) -> Token:
    return cast(Token, request.auth)  # type: ignore[attr-defined]


def own_agent(request: HttpRequest, *names: str | None) -> Agent | None:
    """The token's agent, or None for a manager's token. Raises 403 if `names` includes another agent."""
    agent = token_of(request).agent
    if agent and any(find_agent(name) != reload_agent(agent) for name in set(names) if name):
        raise AuthorizationError(message=f"agent: this token is for {agent.name} alone.")
    return agent

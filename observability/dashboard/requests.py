"""What nearly every view reads from its request."""

from typing import cast

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from agents.models import Agent
from observability.accounts.models import User


def person(request: HttpRequest) -> User:
    """Who is signed in. Every page but the sign-in pages has someone."""
    return cast(User, request.user)


def agent_at(slug: str) -> Agent:
    return get_object_or_404(Agent.objects, aliases__slug=slug)

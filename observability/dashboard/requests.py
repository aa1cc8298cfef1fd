"""What nearly every view reads from its request."""

from typing import Any, cast

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404

from agents.models import Agent
from observability.accounts.models import User


def person(request: HttpRequest) -> User:
    """Who is signed in. Every page but the sign-in pages has someone."""
    return cast(User, request.user)


def author_of(request: HttpRequest) -> str:
    return person(request).get_username()


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. One with nothing ticked is still sent."""
    return request.POST if request.method == "POST" else None


def paged(request: HttpRequest, rows: Any, size: int) -> Page[Any]:
    """A page number out of range gives the last page, and one that is no number the first."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def agent_at(slug: str) -> Agent:
    return get_object_or_404(Agent.objects, aliases__slug=slug)

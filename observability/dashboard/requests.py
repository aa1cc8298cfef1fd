"""What nearly every view reads from its request."""

from typing import Any, cast

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404

from agents.models import Agent
from observability.accounts.models import User


def person(request: HttpRequest) -> User:
    """The signed-in user. Every page but the sign-in pages has one."""
    return cast(User, request.user)


def author_of(request: HttpRequest) -> str:
    return person(request).get_username()


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to, or None on a GET. A form with nothing ticked posts empty data."""
    return request.POST if request.method == "POST" else None


def paged(request: HttpRequest, rows: Any, size: int) -> Page[Any]:
    """The page that `?page=` asks for: the last if it is out of range, and the first if it is no number."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def agent_at(slug: str) -> Agent:
    return get_object_or_404(Agent.objects, aliases__slug=slug)

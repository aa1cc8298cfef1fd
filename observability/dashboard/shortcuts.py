"""Shortcuts for views: reading the request, links and downloads."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, cast
from urllib.parse import urlencode, urlsplit

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from agents.models import Agent
from observability.accounts.models import User
from observability.scoring.reports import csv_lines


def person(request: HttpRequest) -> User:
    """The signed-in user. Every page but the sign-in pages has one."""
    return cast(User, request.user)


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to, or None on a GET. A form with nothing ticked posts empty data."""
    return request.POST if request.method == "POST" else None


def paged(request: HttpRequest, rows: Any, size: int) -> Page[Any]:
    """The page that `?page=` asks for: the last if it is out of range, and the first if it is no number."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def get_agent_or_404(slug: str) -> Agent:
    return get_object_or_404(Agent.objects, aliases__slug=slug)


def link(page: str, **filters: object) -> str:
    """A page's address with its filters, leaving out the empty ones."""
    query = urlencode({name: value for name, value in filters.items() if value})
    return f"{_path_of(page)}?{query}" if query else _path_of(page)


@cache
def _path_of(page: str) -> str:
    """A cached `reverse`: the fleet page asks for the same few paths hundreds of times."""
    return reverse(page)


def came_from(request: HttpRequest) -> str:
    """The page of ours that a form was sent from, filters and all; or nothing."""
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else ""


def back(request: HttpRequest, fallback: str) -> str:
    """Where to go after a form. A GET is never sent back to itself, which would loop."""
    page = came_from(request)
    looping = request.method != "POST" and urlsplit(page).path == request.path
    return page if page and not looping else fallback


def download(text: str, name: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{media_type}; charset=utf-8", headers=headers)


def markdown_file(request: HttpRequest, template: str, context: dict[str, Any], name: str) -> HttpResponse:
    """A template as a Markdown download. It must pass agents' and people's text through `md`."""
    text = re.sub(r"\n{3,}", "\n\n", render_to_string(template, context, request)).strip() + "\n"
    return download(text, f"{name}.md", "text/markdown")


def csv_file(rows: Iterable[Sequence[object]], name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(csv_lines(rows), content_type="text/csv; charset=utf-8", headers=headers)

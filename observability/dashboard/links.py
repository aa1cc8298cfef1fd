from functools import cache
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def link(page: str, **filters: object) -> str:
    """A page's address with its filters, leaving out the empty ones."""
    query = urlencode({name: value for name, value in filters.items() if value})
    return f"{_path_of(page)}?{query}" if query else _path_of(page)


@cache
def _path_of(page: str) -> str:
    """The fleet page asks for the same few, hundreds of times."""
    return reverse(page)


def back(request: HttpRequest, fallback: str) -> str:
    """The page that a form was sent from, filters and all."""
    came_from = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(came_from, {request.get_host()}):
        return fallback
    return came_from if urlsplit(came_from).path != request.path else fallback

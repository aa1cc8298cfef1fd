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

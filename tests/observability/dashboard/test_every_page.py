"""Promises that hold for every page, so that a new one cannot be forgotten."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import (
    DESK,
    scored,
    session,
)
from tests.support.furnished import busy_fortnight

pytestmark = pytest.mark.django_db

MAIN = ["/", "/reviews/", "/flags/", "/directives/", "/sessions/", "/audits/", "/alerts/", "/connect/"]
MARKUP = "<img src=x onerror=alert(1)></script>"


def crawl(client):
    """Every page that links lead to from the fleet."""
    pages, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop()
        if path not in pages:
            pages[path] = client.get(path, follow=True)
            links = re.findall(r'(?:href|hx-get)="(/(?!static)[^"#]*)', pages[path].text)
            waiting += map(html.unescape, links)
    return pages


@pytest.mark.parametrize("path", MAIN)
def test_an_empty_page_says_what_to_do_next(manager, path):
    content = manager.get(path).text.partition("<main")[2]
    assert re.search("Connect an agent|Assign one|A flag appears|Show the ways|Start one from", content)


@pytest.mark.parametrize("path", [*MAIN, f"/agents/{DESK}/", f"/agents/{DESK}/review/"])
def test_queries_do_not_grow_with_data_and_never_read_messages(manager, path):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            manager.get(path)
        return [query["sql"] for query in captured]

    busy_fortnight()
    few = queries()
    busy_fortnight("second")
    busy_fortnight("third")
    scored(*(session(202 + n, f"Painted {n} sheds") for n in range(8)))
    assert len(queries()) == len(few)
    assert not any("agents_message" in sql for sql in few)


@pytest.mark.parametrize("path", [*MAIN, f"/agents/{DESK}/", "/flags/cases/"])
@pytest.mark.parametrize("value", ["x", "\0", "0001-01-01", "9999-12-31", "9" * 30, "directive:²"])
def test_nonsense_in_a_filter_is_no_server_error(manager, path, value):
    scored(session())
    names = [
        "agent",
        "days",
        "until",
        "since",
        "page",
        "state",
        "review",
        "about",
        "q",
        "cursor",
        "after",
        "mine",
    ]
    assert {manager.get(path, {name: value}).status_code for name in names} <= {200, 400}

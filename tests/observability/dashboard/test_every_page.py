"""Promises that hold for every page, so that a new one cannot be forgotten."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import DESK, scored, session
from tests.support.furnished import busy_fortnight

pytestmark = pytest.mark.django_db

MAIN = ["/", "/reviews/", "/flags/", "/directives/", "/sessions/", "/audits/", "/alerts/", "/connect/"]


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

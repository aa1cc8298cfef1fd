"""Promises that hold for every page, so that a new one cannot be forgotten."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.cast import DESK, scored, session
from tests.support.furnished import busy_fortnight
from tests.support.pages import crawl

pytestmark = pytest.mark.django_db

MAIN = ["/", "/reviews/", "/flags/", "/directives/", "/sessions/", "/audits/", "/alerts/", "/connect/"]


@pytest.mark.parametrize("path", MAIN)
def test_an_empty_page_says_what_to_do_next(manager, path):
    content = manager.get(path).text.partition("<main")[2]
    assert re.search("Connect an agent|Assign one|A flag appears|Show the ways|Start one from", content)


def test_queries_do_not_grow_with_data_and_never_read_messages(manager):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            manager.get(path)
        return [query["sql"] for query in captured]

    busy_fortnight()
    few = {path: queries(path) for path in [*MAIN, f"/agents/{DESK}/", f"/agents/{DESK}/review/"]}
    busy_fortnight("second")
    busy_fortnight("third")
    scored(*(session(202 + n, f"Painted {n} sheds") for n in range(8)))
    assert {path: len(queries(path)) for path in few} == {path: len(few[path]) for path in few}
    assert [path for path in few if "agents_message" in str(few[path])] == []


def test_no_empty_page_leads_a_viewer_to_a_refusal(viewer):
    assert [path for path, page in crawl(viewer).items() if page.status_code == 403] == []

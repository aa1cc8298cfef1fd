import re

import pytest

from tests.support.pages import crawl

pytestmark = pytest.mark.django_db


def test_no_page_offers_a_viewer_a_form_that_they_cannot_send(walk):
    viewer, offered = walk.callers["viewer"], []
    for route in walk.routes:
        if route.is_page and not route.pattern.startswith("/accounts/"):
            content = viewer.get(route.address(walk.objects)).text.partition("<main")[2]
            forms = re.findall(r'<form[^>]*method="post".*?</form>', content, re.DOTALL)
            if any(re.search(r'<(button(?! type="button")|textarea|select)', form) for form in forms):
                offered.append(route.pattern)
    assert offered == []


def test_no_link_leads_a_viewer_to_a_refusal(viewer):
    assert [path for path, page in crawl(viewer).items() if page.status_code == 403] == []


def test_nor_once_there_is_one_of_everything(walk):
    assert [path for path, page in crawl(walk.callers["viewer"]).items() if page.status_code == 403] == []

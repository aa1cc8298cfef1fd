import re

import pytest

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

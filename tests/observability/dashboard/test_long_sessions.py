import pytest

from observability.dashboard.pages.sessions import page as session_page
from tests.support.cast import ASSIGNED, STRAY, assign, scored, session

pytestmark = pytest.mark.django_db


def test_much_work_is_shown_a_page_at_a_time_with_the_unmatched_first(manager, monkeypatch):
    monkeypatch.setattr(session_page, "WORK_PER_PAGE", 2)
    assign()
    (stored,) = scored(session(0, ASSIGNED, "Refunded late order B-2", STRAY))
    first, second = (manager.get(stored.get_absolute_url(), {"work": number}) for number in (1, 2))
    assert [work.text for work in first.context["work_page"]] == [STRAY, ASSIGNED]
    assert 'href="?work=2#work"' in first.text
    assert "Refunded late order B-2" in second.text

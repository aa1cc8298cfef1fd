import pytest

from observability.dashboard.sessions import detail as session_page
from tests.support.cast import (
    ASSIGNED,
    DESK,
    STRAY,
    assign,
    conversation,
    reply,
    scored,
    session,
    store,
    tool,
    user,
)


def test_a_call_stands_beside_its_result_with_the_reasoning(manager):
    call, result = tool("issue_refund", "Service unavailable", failed=True, order="A-1001")
    (stored,) = scored(conversation(0, user("Refund it"), call | {"reasoning": "It is late."}, result))
    _, row = manager.get(stored.get_absolute_url()).context["rows"]
    assert (row.tool, row.failed, row.anchors) == ("issue_refund", True, [1, 2])
    assert (row.arguments.text, row.text.text) == ("order: A-1001", "Service unavailable")
    assert row.reasoning.text == "It is late."


def test_a_huge_session_is_paged_and_its_end_and_longest_text_can_be_reached(manager):
    steps = [
        user("x" * 5_000_000 + "tail"),
        *(reply(f"Step {n}") for n in range(5998)),
        reply("final-marker"),
    ]
    (stored,) = scored(conversation(0, *steps))
    first = manager.get(stored.get_absolute_url())
    assert "6,000 steps" in first.text
    assert len(first.content) < 200_000
    assert "final-marker" in manager.get(f"/sessions/{stored.pk}/steps/5999/", follow=True).text
    assert manager.get(f"/sessions/{stored.pk}/steps/0/text/").text.endswith("xtail")


@pytest.mark.parametrize(
    ("zone", "day", "shown"),
    [("UTC", "2026-01-31", "31 January"), ("Asia%2FTokyo", "2026-02-01", "1 February")],
)
def test_one_instant_falls_on_one_day_in_list_chart_and_review(manager, zone, day, shown):
    times = ["2026-02-01T01:15:00+09:00", "2026-01-31T16:15:00Z", "2026-01-31T16:15:00"]
    scored(*(session(n, started_at=time) for n, time in enumerate(times)))
    manager.cookies["time_zone"] = zone
    assert len(manager.get("/sessions/", {"since": day, "until": day}).context["page"]) == 3
    (bars,) = manager.get(f"/agents/{DESK}/").context["trends"].volume["data"]
    assert (bars["x"], bars["y"]) == ([day], [3])
    assert shown in manager.get(f"/agents/{DESK}/review/").text


def test_dates_with_no_sessions_offer_the_latest_that_have_some(manager):
    store(session())
    assert "until=2026-03-02" in manager.get("/sessions/", {"since": "2026-06-01"}).text
    assert "until=2026-03-02" in manager.get("/", {"until": "2025-01-01"}).text
    assert "the latest period with any" in manager.get("/").text


def test_much_work_is_shown_a_page_at_a_time_with_the_unmatched_first(manager, monkeypatch):
    monkeypatch.setattr(session_page, "WORK_PER_PAGE", 2)
    assign()
    (stored,) = scored(session(0, ASSIGNED, "Refunded late order B-2", STRAY))
    first, second = (manager.get(stored.get_absolute_url(), {"work": number}) for number in (1, 2))
    assert [work.text for work in first.context["work_page"]] == [STRAY, ASSIGNED]
    assert 'href="?work=2#work"' in first.text
    assert "Refunded late order B-2" in second.text


def test_the_page_for_erasing_a_session_names_its_agent_and_date(admin):
    (stored,) = scored(session())
    heading = admin.get(f"/sessions/{stored.pk}/erase/").text.partition("<h1>")[2].partition("</header>")[0]
    assert (DESK in heading, "2 March" in heading) == (True, True)

import json

import pytest

from agents.models import Session
from observability.scoring.search import mentioning
from tests.support.cast import conversation, scored, session, tool, user

pytestmark = pytest.mark.django_db

SESSIONS = [
    conversation(0, user("Hello"), user("在庫を確認")),
    conversation(1, *tool("check_stock", json.dumps({"note": "在庫を確認\nurgent"}), shelf="Zürich-4")),
    conversation(2, user("ПРОВЕРЬ склад"), user("ตรวจสอบสินค้า"), user("재고를 확인")),
    session(3, "Refunded the café's order"),
]


def found(query):
    return sorted(int(one.external_id[1:]) for one in mentioning(Session.objects.all(), query))


def test_words_are_found_in_any_script_and_any_part_of_a_session():
    scored(*SESSIONS)
    expected = {
        "在庫": [0, 1],
        "認": [0, 1],
        "urgent": [1],
        "zurich": [1],
        "check_stock": [1],
        "проверь": [2],
        "สินค้า": [2],
        "재고": [2],
        "CAFE refund": [3],
        "cafe urgent": [],
        "s2": [2],
        "\"' OR * & :(\\": [3],
        "%": [],
    }
    assert {query: found(query) for query in expected} == expected


def test_escaped_characters_are_shown_as_characters(manager):
    (stored,) = scored(SESSIONS[1])
    assert "在庫を確認" in manager.get(stored.get_absolute_url()).text


def test_a_replaced_session_is_found_only_by_its_new_words():
    scored(session(0, "Counted walruses"))
    scored(session(0, "Counted penguins"))
    assert (found("walrus"), found("penguin")) == ([], [0])


def test_words_far_apart_in_a_huge_session_are_found_together():
    scored(conversation(0, user("first " + " ".join(f"word{n}" for n in range(150_000)) + " final-marker")))
    assert found("first final-marker") == [0]


def test_a_common_query_finds_the_same_and_is_counted_only_so_far(admin, monkeypatch):
    scored(*SESSIONS, *(session(number, "Refunded the lamp") for number in range(4, 64)))
    queries = ["在庫", "refund order", "cafe", "fund", "lamp refunded", "s3"]
    by_index = list(map(found, queries))
    monkeypatch.setattr("observability.scoring.search._COMMON", ())
    assert list(map(found, queries)) == by_index

    monkeypatch.setattr("observability.dashboard.sessions.views.MOST_COUNTED", 55)
    first, second = (admin.get("/sessions/", {"q": "lamp", "page": page}).text for page in (1, 2))
    assert "More than 55 sessions" in first
    assert "51 to 60 of 60" in second

import json

import pytest
from django.db import OperationalError, connection
from django.db.models.signals import post_save

from agents.models import Agent, Session
from tests.support.cast import DESK, STRAY, assign, conversation, score_all, scored, session, tool, user


def test_a_session_is_acknowledged_and_then_scored(api):
    response = api.post("/sessions", session())
    pk = Session.objects.get().pk
    assert (response.status_code, response.json()) == (202, [{"pk": pk, "agent": DESK, "id": "s0"}])
    assert api.get("/status").json() == {"sessions": 1, "pending": 1, "failed": 0}
    assert api.get(f"/sessions/{pk}").json()["drift"] is None
    score_all()
    assert api.get("/status").json()["pending"] == 0
    assert api.get(f"/sessions/{pk}").json()["drift"]["level"] == "learning"


def test_an_array_is_all_or_nothing_and_the_error_says_which(api):
    response = api.post("/sessions", json.dumps([session(0), session(1, started_at="soon")], indent=1))
    (error,) = response.json()["errors"]
    assert (response.status_code, error["field"], error["line"]) == (400, "[1].started_at", 12)
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    "body", [b"", b"{", b"7", b"\xff\xfe\x00", b"[" * 100_000, b'{"n": 1' + b"0" * 5000 + b"}"], ids=len
)
def test_a_body_that_is_no_session_gets_a_cause(api, body):
    response = api.post("/sessions", body)
    assert response.status_code == 400
    assert response.json()["errors"][0]["cause"]


def test_a_database_fault_is_a_retryable_503_and_never_a_202(api):
    def locked(execute, sql, *rest):
        if sql.startswith('INSERT INTO "agents_details"'):
            raise OperationalError("database is locked")
        return execute(sql, *rest)

    with connection.execute_wrapper(locked):
        response = api.post("/sessions", session())
    assert (response.status_code, response["Retry-After"]) == (503, "2")
    assert not Session.objects.exists()


def test_big_integers_keep_their_digits_in_the_api_and_on_the_page(api, manager):
    big = 30000000000000000007
    (stored,) = scored(conversation(0, user("Go"), *tool("move", batch=big), metadata={"order": big + 1}))
    for text in (api.get(f"/sessions/{stored.pk}").text, manager.get(stored.get_absolute_url()).text):
        assert str(big) in text
        assert str(big + 1) in text


def test_lists_come_newest_first_fifty_at_a_time_without_messages(api):
    api.post("/sessions", [conversation(n // 2, user("Hi"), id=str(n)) for n in range(60)])
    first = api.get("/sessions").json()
    api.post("/sessions", session(99))
    second = api.get("/sessions", cursor=first["next"]).json()
    assert [one["id"] for one in first["items"] + second["items"]] == [str(n) for n in range(59, -1, -1)]
    assert (len(first["items"]), second["next"]) == (50, None)
    assert "messages" not in first["items"][0]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/sessions/9", 404),
        ("/nowhere", 404),
        ("/reviews", 405),
        ("/sessions?cursor=x", 400),
        ("/sessions?flagged=perhaps", 400),
    ],
)
def test_errors_are_json(api, path, status):
    response = api.get(path)
    assert (response.status_code, bool(response.json()["detail"])) == (status, True)


def test_only_a_lone_session_may_pass_the_limit_on_a_post_and_only_one_at_a_time(api, monkeypatch):
    monkeypatch.setattr("observability.api.bodies.MAX_BODY_BYTES", 10)
    assert api.post("/sessions", [session(0), session(1)]).status_code == 413
    meanwhile = []

    def post_another(**_):
        meanwhile.append(api.post("/sessions", session(1)))

    post_save.connect(post_another, Agent)
    try:
        assert api.post("/sessions", [session(0)]).status_code == 202
    finally:
        post_save.disconnect(post_another, Agent)
    assert (meanwhile[0].status_code, meanwhile[0]["Retry-After"]) == (429, "5")
    assert api.post("/sessions", session(1)).status_code == 202


class TestThreeSessions:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _stored(cls, class_db):
        assign()
        scored(session(0), session(1, STRAY), conversation(2, user("Hi"), user("在庫を確認"), agent="other"))

    @pytest.mark.parametrize(
        ("query", "ids"),
        [
            ({"agent": "other"}, ["s2"]),
            ({"id": "s0"}, ["s0"]),
            ({"flagged": "true"}, ["s1"]),
            ({"flagged": "false"}, ["s2", "s0"]),
            ({"q": "STAGING"}, ["s1"]),
            ({"q": "在庫"}, ["s2"]),
            ({"q": "%"}, []),
            ({"agent": "a\0b", "id": "\0"}, []),
        ],
    )
    def test_the_list_can_be_narrowed(self, api, query, ids):
        assert [one["id"] for one in api.get("/sessions", **query).json()["items"]] == ids

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from google.rpc import code_pb2

from agents.actions import agent_named, save_agent
from agents.models import Session
from agents.spans.models import Bundle
from tests.agents.readers.otlp.building import chat, request, user
from tests.agents.spans.sending import send
from tests.support.cast import DESK, assign, score_all, scored, session, store

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _limit_of_three(settings):
    settings.MAX_BACKLOG = 3
    cache.clear()
    yield
    cache.clear()


def flood(count, agent=DESK):
    store(*(session(number, agent=agent) for number in range(count)))


def post_span(api, name):
    body = request(chat(1, [user("Hi")], name=name, trace=99))
    return api.client.post("/v1/traces", body, "application/json")


def test_a_flooding_agent_is_told_to_wait_and_then_let_in(api):
    flood(3)
    response = api.post("/sessions", session(9))
    assert (response.status_code, response["Retry-After"]) == (429, "5")
    assert "support-desk has 3 sessions waiting" in response.json()["detail"]
    assert Session.objects.count() == 3
    score_all()
    cache.clear()
    assert api.post("/sessions", session(9)).status_code == 202


def test_below_the_limit_nobody_is_refused(api):
    flood(2)
    assert api.post("/sessions", session(9)).status_code == 202


def test_other_agents_are_let_in_up_to_twice_the_limit(api):
    flood(5)
    assert api.post("/sessions", session(agent="quiet")).status_code == 202
    cache.clear()
    assert api.post("/sessions", session(agent="another")).status_code == 429


def test_spans_count_as_backlog_and_are_refused_in_the_protocols_own_terms(api):
    send(*(chat(n, [user("Hi")], name=DESK, trace=n) for n in range(1, 4)))
    response = post_span(api, DESK)
    assert (response.status_code, response["Retry-After"]) == (429, "5")
    assert response.json()["code"] == code_pb2.RESOURCE_EXHAUSTED
    assert Bundle.objects.count() == 3
    assert api.post("/sessions", session()).status_code == 429
    assert post_span(api, "quiet").status_code == 200


def test_an_old_name_is_no_way_round_it(api):
    flood(3)
    agent = agent_named(DESK)
    agent.name = "renamed"
    save_agent(agent, by="boss")
    assert {api.post("/sessions", session(9, agent=name)).status_code for name in (DESK, "renamed")} == {429}


def test_scoring_history_again_locks_nobody_out(api):
    scored(*(session(number) for number in range(7)))
    assign()
    assert api.get("/status").json()["pending"] == 7
    assert api.post("/sessions", session(9)).status_code == 202


def test_a_refusal_reads_neither_the_body_nor_the_backlog(agent_api):
    flood(3)
    assert post_span(agent_api, None).status_code == 429
    with CaptureQueriesContext(connection) as captured:
        assert agent_api.post("/sessions", b"not JSON").status_code == 429
    assert not any("agents_session" in query["sql"] for query in captured)

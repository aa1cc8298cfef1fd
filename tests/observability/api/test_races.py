"""A post that waits for an agent's lock, while that agent is merged or erased."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections, transaction

from agents.actions import agent_named
from agents.models import Session
from observability.accounts.actions import create_token
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_agent
from observability.reviews.merge import merge_agents
from tests.agents.readers.otlp import building as otlp
from tests.agents.spans.sending import settle
from tests.support.api import Api
from tests.support.cast import DESK, session, store
from tests.support.processes import wait_for

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time"),
]

SPANS = otlp.request(otlp.chat(1, [otlp.user("Hello")], otlp.reply("Hi"), session="s1"), service=DESK)
POSTS = {
    "session": lambda api: api.post("/sessions", session(1)),
    "spans": lambda api: api.client.post("/v1/traces", SPANS, "application/json"),
}


def is_blocked():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()[0]


def status_during(change, post, api):
    def send():
        try:
            return POSTS[post](api).status_code
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            change()
            answer = pool.submit(send)
            wait_for(is_blocked, "the post to wait for a lock")
        return answer.result()


@pytest.fixture(params=["its own token", "a manager's"])
def sender(request):
    store(session(0), session(5, agent="other"))
    api = Api(create_token("tests", agent_named(DESK) if "own" in request.param else None))
    api.get("/briefing", agent=DESK)  # Now, or noting the token's first use would be what waits.
    return api


@pytest.mark.parametrize("post", POSTS)
def test_a_post_during_a_merge_reaches_the_agent_that_remains(sender, post):
    assert (
        status_during(lambda: merge_agents(agent_named(DESK), agent_named("other"), by="boss"), post, sender)
        < 300
    )
    settle()
    assert Session.objects.get(external_id="s1").agent.name == "other"


@pytest.mark.parametrize("post", POSTS)
def test_a_post_during_erasing_is_answered_as_one_just_after(sender, post):
    status = status_during(lambda: erase_agent(agent_named(DESK), by=COMMAND_LINE), post, sender)
    settle()
    assert Session.objects.filter(external_id="s1").exists() == (status < 300)
    assert status == POSTS[post](sender).status_code

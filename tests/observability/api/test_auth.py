import re

import pytest
from django.db import connection

from agents.models import Agent, Session
from observability.accounts.models import Token
from observability.api.urls import api as routes
from tests.support.api import Api
from tests.support.cast import DESK, assign, session

pytestmark = pytest.mark.django_db

FOR_AGENTS = {
    ("POST", "/sessions"),
    ("GET", "/directives"),
    ("GET", "/directives/1"),
    ("GET", "/briefing"),
    ("GET", "/guard"),
    ("POST", "/guard"),
    ("POST", "/questions/1/answer"),
}


def every_route():
    for path, methods in routes.get_openapi_schema(path_prefix="")["paths"].items():
        yield from ((method.upper(), re.sub(r"\{.*?\}", "1", path)) for method in methods)
    yield "GET", "/openapi.json"


def test_every_route_needs_a_real_token():
    assert {Api("om_guess").call(*route).status_code for route in every_route()} == {401}


def test_an_agents_token_is_refused_everywhere_but_its_own_few_routes(agent_api):
    assert {route for route in every_route() if agent_api.call(*route).status_code != 403} == FOR_AGENTS


def test_an_agent_cannot_send_as_another(agent_api):
    assert agent_api.post("/sessions", [session(0), session(1, agent="other")]).status_code == 403
    assert (Session.objects.count(), Agent.objects.count()) == (0, 1)


def test_an_agent_need_not_name_itself(agent_api):
    assert agent_api.post("/sessions", {"summary": {"outcomes": ["Done"]}}).json()[0]["agent"] == DESK


def test_an_agent_reads_only_its_own_directives(agent_api):
    own, other = assign(), assign(agent="other")
    assert [one["pk"] for one in agent_api.get("/directives").json()["items"]] == [own.pk]
    assert agent_api.get("/directives", agent="other").status_code == 403
    assert agent_api.get(f"/directives/{other.pk}").status_code == 403


def test_a_token_is_not_stored_but_its_use_is(api):
    api.get("/status")
    (token,) = Token.objects.values()
    assert token["last_used_at"]
    assert "om_" not in str(token)


def test_a_token_still_reads_when_nothing_can_be_written(api):
    on_sqlite = connection.vendor == "sqlite"
    connection.cursor().execute("PRAGMA query_only = ON" if on_sqlite else "SET TRANSACTION READ ONLY")
    try:
        assert api.get("/status").status_code == 200
    finally:
        if on_sqlite:
            connection.cursor().execute("PRAGMA query_only = OFF")
    assert Token.objects.get().last_used_at is None


def test_health_needs_no_token(client):
    assert client.get("/healthz").status_code == 200

"""Who may use each route, and what it leaves in the activity log.

A new route falls under the rules of `allowed`. It fails here until `furnish` has an object for its
address and, if it writes, until it logs what it did when sent its entry in `bodies`.
"""

import io
import json
import re
from contextlib import contextmanager
from copy import deepcopy
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from agents.roster import agent_named
from observability.accounts.models import Activity, User
from observability.accounts.tokens import create_token
from observability.reviews.briefing import briefing_for
from observability.reviews.models import Question
from tests.conftest import signed_in
from tests.support.cast import DESK, scored, session
from tests.support.furnished import furnish
from tests.support.lab import write_config
from tests.support.routes import every_route

pytestmark = pytest.mark.django_db

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
PEOPLE = {"viewer", "manager", "admin"}
EVERYONE = {"anonymous", *PEOPLE, "manager's token", "own token", "another agent's token"}
PASSWORD = "a long enough phrase"

PUBLIC = {"/healthz", "/accounts/login/", "/accounts/logout/"}
# These take a link that `serve` printed, and only in the demo or until there is an admin.
BY_LINK = {"/accounts/setup/<str:signature>/", "/accounts/demo/<str:signature>/"}
FOR_ADMINS = "^/settings/|^/connect/tokens/|/erase/$"
FOR_ITS_OWN_AGENT = {
    "POST /api/v1/sessions",
    "GET /api/v1/directives",
    "GET /api/v1/directives/<int:pk>",
    "GET /api/v1/briefing",
    "POST /api/v1/questions/<int:pk>/answer",
}
# Spans are filed under the token's agent, whatever name they carry.
FOR_ANY_AGENT = {"POST /v1/traces"}
NOT_LOGGED = {
    "POST /api/v1/sessions",
    "POST /v1/traces",
    # A preview changes nothing but itself.
    "POST /directives/try/",
    "POST /directives/<int:pk>/try/",
    # An admin who is signed in cannot use these: see accounts/test_signing_in.py.
    "POST /accounts/login/",
    "POST /accounts/setup/<str:signature>/",
}


def allowed(route, method):
    call = f"{method} {route.pattern}"
    if route.pattern in PUBLIC:
        return EVERYONE
    if route.pattern in BY_LINK:
        return set()
    if not route.is_page:
        own = {"own token"} if call in FOR_ITS_OWN_AGENT | FOR_ANY_AGENT else set()
        return {"manager's token", *own, *(["another agent's token"] if call in FOR_ANY_AGENT else [])}
    if re.search(FOR_ADMINS, route.pattern):
        return {"admin"}
    return PEOPLE if method == "GET" or route.pattern == "/accounts/password/" else {"manager", "admin"}


def bodies(objects):
    """Something valid for each route that does nothing with an empty form."""
    agent, question = agent_named(DESK), Question.objects.get(pk=objects["questions"])
    terms = {"kind": "do", "priority": "high", "covers_past": "yes"}
    judge = {"title": "Mine", "sampling": "all", "share_percent": 10, "daily_budget_usd": 1, "daily_calls": 9}
    rubric = judge | {"question": "Rude?", "flag_on": "YES"}
    asking = {"text": "Why?", "ticket": uuid4()}
    new_password = {"new_password1": PASSWORD[::-1], "new_password2": PASSWORD[::-1]}
    cause = {"title": "A stale prompt", "severity": "high"}
    upload = io.BytesIO(json.dumps(session(900)).encode())
    (painting,) = scored(session(202, "Painted the garden shed"))
    by_agent = {
        "edit": {"name": "desk", "days_between_reviews": 7},
        "erase": {"name": DESK},
        "merge": {"target": "another"},
        "delivered": {"digest": briefing_for(agent).digest},
        "review/save": {"notes": "Fine", "number": 2, "seen_at": "2026-03-20", "seen": "x"},
        "review/rulings": {"title": painting.work.get().group, "choice": "fine"},
        "review/questions": {"text": "Why?"},
        "review/follow-ups": {"text": "Stop it", "due_on": "2030-01-01"},
    }
    return {f"/agents/<slug:slug>/{action}/": body for action, body in by_agent.items()} | {
        "/questions/<int:pk>/edit/": {"text": "How?"},
        "/questions/<int:pk>/approve/": {"answered_at": question.answered_at.isoformat()},
        "/flags/decide/": {"state": "dismissed", "up_to": 10**6},
        "/flags/<int:pk>/decide/": {"state": "confirmed"},
        "/directives/new/": terms | {"commands": "Answer questions", "agents": DESK},
        "/directives/<int:pk>/": terms | {"command": "Refund all orders"},
        "/directives/<int:pk>/state/": {"state": "paused"},
        "/audits/new/": {"agent": DESK},
        "/audits/<int:pk>/": {"title": "Wiping"},
        "/audits/<int:pk>/causes/new/": cause,
        "/audits/<int:pk>/causes/<int:number>/": cause,
        "/audits/<int:pk>/causes/<int:number>/fix/": {"state": "applied"},
        "/judges/new/rubric/": rubric,
        "/judges/new/rules/": judge | {"rule_name": "Polite", "rule_pattern": "please"},
        "/judges/<int:pk>/edit/": rubric,
        "/judges/<int:pk>/past/": {"days": 0},
        "/judges/<int:pk>/try/": {"agent": agent.pk},
        "/experiments/": {
            "models": "acme/writer",
            "scenarios": "defect_report",
            "levels": "low",
            "repeats": 1,
        },
        "/sessions/<int:pk>/questions/": asking,
        "/interrogations/<int:pk>/": asking,
        "/connect/": {"agent": "new"},
        "/connect/upload/": {"files": upload},
        "/settings/people/": {
            "username": "new",
            "role": "viewer",
            "password1": PASSWORD,
            "password2": PASSWORD,
        },
        "/settings/people/<int:pk>/": new_password,
        "/settings/people/<int:pk>/role/": {"role": "manager"},
        "/settings/privacy/": {"redact": "emails"},
        "/settings/tokens/": {"name": "CI", "rights": "manager"},
        "/accounts/password/": new_password | {"old_password": PASSWORD},
        "/api/v1/sessions": session(901),
        "/api/v1/directives": {"agent": DESK, "command": "Answer questions"},
        "/api/v1/directives/<int:pk>": {"state": "paused"},
        "/api/v1/flags/<int:pk>": {"state": "dismissed"},
        "/api/v1/reviews": {"agent": DESK},
        "/api/v1/questions/<int:pk>/answer": {"text": "Because."},
    }


class Walk:
    """Each request meets the same installation, since what it changes is rolled back."""

    def __init__(self):
        self.objects, self.callers = furnish(), {name: Client() for name in EVERYONE}
        for role in PEOPLE:
            self.callers[role].force_login(User.objects.create_user(role, password=PASSWORD, role=role))
        owners = {"manager's": None, "own": agent_named(DESK), "another agent's": agent_named("another")}
        for whose, agent in owners.items():
            secret = create_token(whose, agent)
            self.callers[f"{whose} token"] = Client(headers={"Authorization": f"Bearer {secret}"})
        self.bodies = bodies(self.objects)
        # The rest of /api/v1/ answers 404 to anyone.
        self.routes = [route for route in every_route() if route.pattern != "/api/v1/"]

    @contextmanager
    def request(self, who, method, route):
        """Gives the response, and the tables that it wrote to."""
        client, cookies = self.callers[who], deepcopy(self.callers[who].cookies)
        client.raise_request_exception = False
        address, body = route.address(self.objects), deepcopy(self.bodies.get(route.pattern, {}))
        with transaction.atomic():
            connection.queries_log.clear()
            with CaptureQueriesContext(connection) as queries:
                if route.is_page and method == "POST":
                    response = client.post(address, body or {"empty": ""})
                elif route.is_page:
                    response = client.generic(method, address)
                else:
                    sent = json.dumps(body)
                    response = client.generic(method, f"{address}?agent={DESK}", sent, "application/json")
            writes = (
                re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"', one["sql"]) for one in queries
            )
            yield response, {found[1] for found in writes if found} - {"accounts_token"}
            transaction.set_rollback(True)
        client.cookies = cookies


@pytest.fixture
def walk(settings, tmp_path, model_server):
    settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url))
    return Walk()


def is_refusal(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/accounts/login/?")


def test_every_route_lets_in_exactly_those_it_is_for(walk):
    wrong = []
    for route in walk.routes:
        meant = route.methods
        for method in METHODS:
            for who in sorted(EVERYONE):
                may = who in allowed(route, method)
                if may and method not in meant and method != "GET":
                    continue
                with walk.request(who, method, route) as (response, written):
                    status = response.status_code
                    if not may:
                        right = (
                            is_refusal(response) or (status == 405 and method not in meant)
                        ) and not written
                    elif method in meant:
                        right = (status < 400 and not is_refusal(response)) or (
                            status == 405 and route.pattern in PUBLIC
                        )
                    else:
                        right = status == 405 and not written
                    if not right:
                        wrong.append(f"{method} {route.pattern} as {who}: {status}, wrote to {written}")
    assert len(walk.routes) > 100
    assert not wrong, "\n".join(wrong)


def test_every_change_is_logged_with_who_made_it_and_a_link_that_works(walk):
    wrong, last = [], Activity.objects.latest("pk").pk
    reader = signed_in("reader", "admin")
    for route in walk.routes:
        who, name = ("admin", "admin") if route.is_page else ("manager's token", "manager's (token)")
        for method in sorted(route.methods | ({"GET", "POST"} if route.is_page else set())):
            call = f"{method} {route.pattern}"
            with walk.request(who, method, route) as (_, written):
                lines = list(Activity.objects.filter(pk__gt=last, actor=name))
                writes = written or (method != "GET" and method in route.methods)
                if writes and not lines and call not in NOT_LOGGED:
                    wrong.append(
                        f"{call} logged nothing, and wrote to {written or 'no table: add to `bodies`'}"
                    )
                wrong += [
                    f"{call} links to {line.link}"
                    for line in lines
                    if line.link and reader.get(line.link).status_code != 200
                ]
    assert not wrong, "\n".join(wrong)


def test_no_page_takes_a_post_without_the_csrf_token(walk):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies, walk.callers["admin"] = walk.callers["admin"].cookies, strict
    for route in filter(lambda route: route.is_page, walk.routes):
        with walk.request("admin", "POST", route) as (response, written):
            assert (response.status_code, written) == (403, set()), route.pattern


def test_no_response_may_be_cached_or_run_inline_script(walk):
    for route in walk.routes:
        with walk.request("admin" if route.is_page else "manager's token", "GET", route) as (response, _):
            assert "no-store" in response["Cache-Control"], route.pattern
            assert "script-src 'self';" in response["Content-Security-Policy"], route.pattern
            assert response["X-Content-Type-Options"] == "nosniff"

"""Sending a valid request to every route, as anyone, on an installation with one of everything."""

import io
import json
import os
import re
from contextlib import contextmanager
from copy import deepcopy
from unittest.mock import patch
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test import Client

from agents.actions import agent_named
from directives.models import Revision
from observability.accounts.actions import create_token
from observability.accounts.models import User
from observability.reviews.briefing import briefing_for
from observability.reviews.models import Question
from tests.support.cast import DESK, session
from tests.support.furnished import furnish
from tests.support.lab import write_config
from tests.support.model_server import serving_models
from tests.support.routes import every_route

PEOPLE = {"viewer", "manager", "admin"}
EVERYONE = {"anonymous", *PEOPLE, "manager's token", "own token", "another agent's token"}
PASSWORD = "a long enough phrase"


def bodies(objects):
    """Something valid for each route that does nothing with an empty form."""
    agent, question = agent_named(DESK), Question.objects.get(pk=objects["/questions/<int:pk>/approve/"])
    terms = {"kind": "do", "priority": "high", "covers_past": "yes"}
    judge = {"title": "Mine", "sampling": "all", "share_percent": 10, "daily_budget_usd": 1, "daily_calls": 9}
    rubric = judge | {"question": "Rude?", "flag_on": "YES"}
    asking = {"text": "Why?", "ticket": uuid4()}
    new_password = {"new_password1": PASSWORD[::-1], "new_password2": PASSWORD[::-1]}
    cause = {"title": "A stale prompt", "severity": "high"}
    target = {"measure": "failed", "side": "at_most", "threshold": 5}
    upload = io.BytesIO(json.dumps(session(900)).encode())
    revision = Revision.objects.filter(directive=objects["/directives/<int:pk>/rule/"]).latest("pk").pk
    by_agent = {
        "edit": {"name": "desk", "days_between_reviews": 7},
        "erase": {"name": DESK},
        "merge": {"target": "another"},
        "delivered": {"digest": briefing_for(agent).digest},
        "review/save": {"notes": "Fine", "number": 2, "seen_at": "2026-03-20", "seen": "x"},
        "proposals": {"text": "Be kind"},
        "proposals/accept": {"command": "Do more"},
        "targets/new": target,
        "review/questions": {"text": "Why?"},
        "review/suggestions": {"key": "done", "text": "And?"},
        "review/follow-ups": {"text": "Stop it", "due_on": "2030-01-01"},
    }
    return {f"/agents/<slug:slug>/{action}/": body for action, body in by_agent.items()} | {
        "/questions/<int:pk>/edit/": {"text": "How?"},
        "/questions/<int:pk>/approve/": {"answered_at": question.answered_at.isoformat()},
        "/work/<int:pk>/ruling/": {"choice": "fine", "seen": objects["rulings"]},
        "/work/<int:pk>/title/": {"text": "Wiping"},
        "/outcomes/<int:pk>/move/": {"choice": "unassigned"},
        "/tools/<int:pk>/role/": {"role": "reads"},
        "/flags/decide/": {"state": "dismissed", "up_to": 10**6},
        "/flags/<int:pk>/decide/": {"state": "confirmed"},
        "/directives/new/": terms | {"commands": "Answer questions", "agents": DESK},
        "/directives/<int:pk>/": terms | {"command": "Refund all orders"},
        "/directives/<int:pk>/kind/": {"kind": "do"},
        "/directives/<int:pk>/state/": {"state": "paused"},
        "/directives/<int:pk>/rule/": {"tools": "*", "at_most": 9, "covers_past": "no", "revision": revision},
        "/directives/<int:pk>/rule/block/": {"block": "no"},
        "/api/v1/guard": {"agent": agent.name, "tool": "look"},
        "/directives/<int:pk>/rubric/": rubric,
        "/directives/<int:pk>/target/": target,
        "/sessions/<int:pk>/ending/": {"ending": "declined"},
        "/scores/direction/": {"name": "defects", "better": "lower"},
        "/sessions/<int:pk>/cleared/": {"key": "one"},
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
        "/connect/scores/": {"scores-file": io.BytesIO(b"id,csat\nnew,4\n"), "scores-agent": agent.pk},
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
        "/api/v1/scores": {"agent": DESK, "id": "s200", "name": "csat", "value": 4},
        "/api/v1/directives": {"agent": DESK, "command": "Answer questions"},
        "/api/v1/directives/<int:pk>": {"state": "paused"},
        "/api/v1/flags/<int:pk>": {"state": "dismissed"},
        "/api/v1/work/<int:pk>/ruling": {"ruling": "fine"},
        "/api/v1/reviews": {"agent": DESK},
        "/api/v1/questions/<int:pk>/answer": {"text": "Because."},
    }


class Walk:
    """Each request meets the same installation, since what it changes is rolled back."""

    def __init__(self, objects):
        self.objects, self.callers = objects, {name: Client() for name in EVERYONE}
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
    def request(self, who, method, route, *, address=None, changes=None):
        """Gives the response, and the tables that it wrote to. A GET has its `changes` in the query."""
        client, cookies = self.callers[who], deepcopy(self.callers[who].cookies)
        client.raise_request_exception = False
        address, changes = address or route.address(self.objects), changes or {}
        body = deepcopy(self.bodies.get(route.pattern, {})) | changes
        statements = []

        def note(execute, sql, *rest):
            statements.append(sql)
            return execute(sql, *rest)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                if method == "GET" and changes:
                    response = client.get(address, changes)
                elif route.is_page and method == "POST":
                    response = client.post(address, body or {"empty": ""})
                elif route.is_page:
                    response = client.generic(method, address)
                else:
                    sent = json.dumps(body)
                    response = client.generic(method, f"{address}?agent={DESK}", sent, "application/json")
            writes = (re.match(r'(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"', sql) for sql in statements)
            yield response, {found[1] for found in writes if found} - {"accounts_token"}
            transaction.set_rollback(True)
        client.cookies = cookies


@pytest.fixture(scope="module")
def furnished(module_db):
    with serving_models() as server, patch.dict(os.environ, server.environment):
        return furnish()


@pytest.fixture
def walk(furnished, settings, tmp_path, model_server):
    settings.EXPERIMENT_CONFIG = str(write_config(tmp_path, model_server.url))
    return Walk(furnished)

"""Who may use each route, and what it leaves in the activity log.

A new route falls under the rules of `allowed`. It fails here until `furnish` has an object for its
address and, if it writes, until it logs what it did when sent its entry in `bodies`.
"""

import re

import pytest
from django.test import Client

from observability.accounts.models import Activity
from tests.conftest import signed_in
from tests.support.walk import EVERYONE, PEOPLE

pytestmark = pytest.mark.django_db

METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]

PUBLIC = {"/healthz", "/accounts/login/", "/accounts/logout/"}
# These take a link that `serve` printed, and only in the demo or until there is an admin.
BY_LINK = {"/accounts/setup/<str:signature>/", "/accounts/demo/<str:signature>/"}
FOR_ADMINS = "^/settings/|^/connect/tokens/|/erase/$"
ONLY_A_FORM = "/new/|/edit/$|/checks/$|/rubric/$|/proposals/$|/causes/<int:number>/$"
FOR_ITS_OWN_AGENT = {
    "POST /api/v1/sessions",
    "GET /api/v1/directives",
    "GET /api/v1/directives/<int:pk>",
    "GET /api/v1/briefing",
    "GET /api/v1/guard",
    "POST /api/v1/guard",
    "POST /api/v1/questions/<int:pk>/answer",
}
# Spans are filed under the token's agent, whatever name they carry.
FOR_ANY_AGENT = {"POST /v1/traces", "POST /v1/logs", "POST /v1/metrics"}
NOT_LOGGED = {
    "POST /api/v1/sessions",
    "POST /api/v1/scores",
    "POST /api/v1/guard",
    *FOR_ANY_AGENT,
    # A preview changes nothing but itself.
    "POST /directives/try/",
    "POST /directives/<int:pk>/try/",
    "POST /directives/<int:pk>/rule/try/",
    "POST /directives/<int:pk>/rule/fields/",
    # An admin who is signed in cannot use these: see accounts/test_authentication.py.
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
    reads = method == "GET" and not ("GET" in route.methods and re.search(ONLY_A_FORM, route.pattern))
    return PEOPLE if reads or route.pattern == "/accounts/password/" else {"manager", "admin"}


def is_refusal(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/accounts/login/?")


def test_every_route_with_a_body_to_send_is_known_to_take_one(walk):
    """Or the walks would pass it by without a word."""
    assert set(walk.bodies) <= {route.pattern for route in walk.routes if route.methods - {"GET"}}


def assert_safe_headers(response, route):
    assert "no-store" in response["Cache-Control"], route.pattern
    assert "script-src 'self';" in response["Content-Security-Policy"], route.pattern
    assert response["X-Content-Type-Options"] == "nosniff", route.pattern


def test_every_route_lets_in_exactly_those_it_is_for_and_forbids_caching_and_inline_script(walk):
    wrong = []
    for route in walk.routes:
        meant = route.methods
        for method in METHODS:
            for who in sorted(EVERYONE):
                may = who in allowed(route, method)
                if may and method not in meant and method != "GET":
                    continue
                with walk.request(who, method, route) as (response, written):
                    assert_safe_headers(response, route)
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


@pytest.mark.slow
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

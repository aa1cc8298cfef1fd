"""No route answers a slip of the hand, or an address cut about, with a server error."""

import re
from itertools import product

import pytest

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

HUGE = "9" * 30
ODD = ["", "\0", HUGE, "0001-01-01", "2027-02-30", "9999-12-31T23:59:59-12:00", "directive:²"]
DATES = ["since", "until"]
FILTERS = {
    "/": ["days", "until", "mine"],
    "/agents/<slug:slug>/": ["days", "until"],
    "/flags/": ["agent", "kind", "state", "review", "page", *DATES],
    "/flags/cases/": ["cursor"],
    "/flags/<int:pk>/": ["agent", "page", "work"],
    "/directives/new/": ["agent", "command"],
    "/sessions/": ["agent", "q", "review", "about", "after", "before", "page", *DATES],
    "/audits/<int:pk>/causes/new/": ["symptom", "title"],
    "/judges/<int:pk>/past/": ["days"],
    "/experiments/<int:pk>/": ["by", "scenario", "page"],
    "/settings/activity/": ["q", "actor", *DATES],
    "/api/v1/sessions": ["agent", "id", "q", "flagged", "cursor"],
    "/api/v1/briefing": ["agent"],
}
# Beside the fields that a valid request needs.
OPTIONAL = {
    "/agents/<slug:slug>/edit/": ["purpose", "manager"],
    "/work/<int:pk>/ruling/": ["directive"],
    "/outcomes/<int:pk>/move/": ["directive"],
    "/agents/<slug:slug>/review/follow-ups/": ["about", "owner"],
    "/flags/decide/": ["ticked", "note"],
    "/flags/<int:pk>/note/": ["note"],
    "/directives/new/": ["new_agent", "due_at"],
    "/directives/try/": ["commands"],
    "/audits/new/": ["symptom"],
    "/audits/<int:pk>/causes/new/": ["evidence", "symptom"],
    "/judges/new/rubric/": ["model", "agents"],
    "/judgements/<int:pk>/opinion/": ["message"],
    "/api/v1/directives/<int:pk>": ["command", "ends_at"],
    "/api/v1/flags/<int:pk>": ["note"],
}


def crashes(walk, method, route, **odd):
    with walk.request("admin" if route.is_page else "manager's token", method, route, **odd) as (response, _):
        return [f"{method} {route.pattern} {odd}"] if response.status_code >= 500 else []


def test_a_key_that_names_no_row_is_no_server_error(walk):
    found = []
    for route in walk.routes:
        real = route.address(walk.objects)
        for key in re.finditer(r"(?<=/)\d+(?=/|$)", real):
            for method, gone in product(route.methods, ["987654", HUGE]):
                found += crashes(walk, method, route, address=real[: key.start()] + gone + real[key.end() :])
    assert found == []


def test_nonsense_in_a_filter_is_no_server_error(walk):
    routes, found = {route.pattern: route for route in walk.routes}, []
    for pattern, names in FILTERS.items():
        for name, value in product(names, ODD):
            found += crashes(walk, "GET", routes[pattern], changes={name: value})
    assert found == []


def test_nonsense_in_any_field_is_no_server_error(walk):
    found = []
    for route in walk.routes:
        names = [*walk.bodies.get(route.pattern, {}), *OPTIONAL.get(route.pattern, [])]
        for method, name, value in product(route.methods - {"GET"}, names, ODD):
            found += crashes(walk, method, route, changes={name: value})
    assert found == []

import pytest

from tests.conftest import signed_in
from tests.support.cast import DESK, STRAY, assign, scored, session
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module", autouse=True)
def _renamed(module_db):
    for agent in (DESK, "other"):
        assign(agent=agent)
        scored(session(0, STRAY, agent=agent))
    signed_in("boss", "admin").post(f"/agents/{DESK}/edit/", {"name": "Help Desk", "days_between_reviews": 7})


@pytest.mark.parametrize(
    ("page", "rows"), [("/sessions/", 1), ("/flags/", 1), ("/directives/", 1), ("/settings/activity/", 2)]
)
@pytest.mark.parametrize("name", [DESK, "Help Desk"])
def test_a_list_knows_an_agent_by_any_of_its_names(admin, page, rows, name):
    shown = admin.get(page, {"agent": name})
    assert len(shown.context["page"]) == rows
    assert form_with("agent", shown)["agent"].startswith("help-desk")


def test_the_form_that_assigns_knows_an_agent_by_an_old_name(admin):
    assert len(form_with("commands", admin.get("/directives/new/", {"agent": DESK}))["agents"]) == 1


@pytest.mark.parametrize("route", ["/sessions", "/flags", "/directives", "/work"])
def test_the_api_knows_an_agent_by_an_old_name(api, route):
    assert [one["agent"] for one in api.get(route, agent=DESK).json()["items"]] == ["Help Desk"]

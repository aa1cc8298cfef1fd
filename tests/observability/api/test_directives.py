import pytest

from directives.models import Directive
from tests.support.cast import DESK, REFUNDS, assign


def test_a_directive_creates_the_agent_it_names(api):
    response = api.post("/directives", {"agent": DESK, "command": REFUNDS, "due_at": "2026-04-01"})
    assert response.status_code == 201
    assert (
        response.json().items() >= {"kind": "do", "state": "active", "due_at": "2026-04-01T00:00:00Z"}.items()
    )
    assert [one["name"] for one in api.get("/agents").json()["items"]] == [DESK]


def test_several_agents_get_one_each(api):
    made = api.post("/directives", {"agent": ["one", "two", "one"], "command": REFUNDS}).json()
    assert [one["agent"] for one in made] == ["one", "two"]


@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"command": " "}, "command: must not be blank"),
        ({"priority": "urgent"}, "priority: must be 'low', 'normal' or 'high'"),
        ({"prority": "high"}, "prority: is not a known field"),
        ({"starts_at": "2026-02-01", "ends_at": "2026-01-01"}, "`ends_at` must be later than `starts_at`"),
    ],
)
def test_a_bad_directive_or_edit_is_refused_by_field(api, change, detail):
    directive = assign()
    for response in (
        api.post("/directives", {"agent": DESK, "command": REFUNDS} | change),
        api.patch(f"/directives/{directive.pk}", change),
    ):
        assert (response.status_code, detail in response.json()["detail"]) == (400, True)
    assert Directive.objects.get().revisions.count() == 1


def test_an_edit_changes_only_what_it_names_and_records_the_token(api):
    directive = assign(priority="high", due_at="2026-04-01")
    api.patch(f"/directives/{directive.pk}", {"state": "paused", "due_at": None})
    read = api.get(f"/directives/{directive.pk}").json()
    assert (read["state"], read["priority"], read["due_at"]) == ("paused", "high", None)
    assert read["revisions"][-1]["author"] == "tests (token)"

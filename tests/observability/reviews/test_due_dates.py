import pytest

from directives.models import Directive
from observability.reviews.models import FollowUp
from tests.support.cast import DESK, REFUNDS, assign
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db

FORM = {"commands": REFUNDS, "new_agent": DESK, "kind": "do", "priority": "normal", "covers_past": "yes"}


@pytest.mark.parametrize(
    "zone", ["America/Los_Angeles", "Pacific/Honolulu", "UTC", "Asia/Kathmandu", "Pacific/Auckland"]
)
def test_the_briefing_and_a_colleague_abroad_see_the_day_that_was_chosen(manager, viewer, api, zone):
    manager.cookies["time_zone"], viewer.cookies["time_zone"] = zone, "Asia/Tokyo"
    manager.post("/directives/new/", FORM | {"due_at": "2040-01-15"})
    assert "(due 2040-01-15)" in api.get("/briefing", agent=DESK).json()["text"]
    assert "Due 15 January 2040" in viewer.get("/directives/").text


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ("2040-01-15", "2040-01-15"),
        ("2040-01-15T23:59:59-08:00", "2040-01-15"),
        ("2040-01-15T17:30:00-08:00", "2040-01-16 01:30 UTC"),
    ],
)
def test_a_day_from_the_api_stays_a_day_and_a_time_says_its_zone(api, sent, told):
    assign(due_at=sent)
    assert f"(due {told})" in api.get("/briefing", agent=DESK).json()["text"]


def test_the_form_shows_the_day_that_the_api_was_given(manager):
    manager.cookies["time_zone"] = "America/Los_Angeles"
    page = manager.get(f"/directives/{assign(due_at='2040-01-15').pk}/")
    assert form_with("due_at", page)["due_at"] == "2040-01-15"


@pytest.mark.parametrize("day", ["0027-01-15", "1970-01-15", "2999-01-15"])
def test_a_mistyped_year_is_refused(manager, day):
    assign("Water the plants")
    manager.post(f"/agents/{DESK}/review/follow-ups/", {"text": "Stop it", "due_on": day})
    manager.post("/directives/new/", FORM | {"due_at": day})
    assert (FollowUp.objects.count(), Directive.objects.count()) == (0, 1)

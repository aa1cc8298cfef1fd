import re

import pytest
from django.test import Client

from agents.actions import agent_named
from observability.accounts.activity import COMMAND_LINE, Topic, log_activity
from observability.accounts.models import Activity, Token, User
from observability.scoring.models import Flag
from tests.support.api import Api
from tests.support.cast import DESK, STRAY, assign, scored, session
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"


def page_of(name):
    return f"/settings/people/{User.objects.get(username=name).pk}/"


def log():
    return [str(line) for line in Activity.objects.order_by("pk")]


def test_a_new_person_signs_in_and_a_change_of_role_holds_at_once(admin):
    sent = {"username": "new", "role": "viewer", "password1": PASSWORD, "password2": PASSWORD}
    admin.post("/settings/people/", sent)
    new = Client()
    assert new.login(username="new", password=PASSWORD)
    assert new.post("/alerts/retry/").status_code == 403
    admin.post(page_of("new") + "role/", {"role": "manager"})
    assert new.post("/alerts/retry/").status_code == 302
    assert log()[:2] == ["admin added new as a viewer", "admin changed new from a viewer to a manager"]


def test_switching_off_ends_sign_ins_for_good(admin, manager):
    admin.post(page_of("manager") + "switch/")
    assert not User.objects.get(username="manager").is_active
    admin.post(page_of("manager") + "switch/", {"on": ""})
    assert (manager.get("/").status_code, admin.get("/").status_code) == (302, 200)


def test_a_reset_ends_sign_ins_and_is_not_for_ones_own_password(admin, manager):
    for name in ("manager", "admin"):
        admin.post(page_of(name), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert manager.get("/").status_code == 302
    assert Client().login(username="manager", password=PASSWORD)
    assert not Client().login(username="admin", password=PASSWORD)


def test_the_last_admin_stays(admin):
    User.objects.create_user("gone", role="admin", is_active=False)
    assert "is the last admin" in admin.post(page_of("admin") + "role/", {"role": "viewer"}, follow=True).text
    admin.post(page_of("admin") + "switch/")
    assert admin.get("/settings/people/").status_code == 200
    User.objects.create_superuser("second")
    admin.post(page_of("second") + "role/", {"role": "viewer"})
    assert User.objects.get(username="second").role == "viewer"


@pytest.mark.parametrize(("rights", "agent", "status"), [("manager", "", 200), ("agent", DESK, 403)])
def test_a_token_is_shown_once_tells_its_last_use_and_can_be_revoked(admin, rights, agent, status):
    agent_named(DESK)
    made = admin.post("/settings/tokens/", {"name": "CI", "rights": rights, "agent": agent}).text
    secret = re.search(r"om_[\w-]{40,}", made)[0]
    assert "never used" in made
    assert Api(secret).get("/agents").status_code == status
    later = admin.get("/settings/tokens/").text
    assert "last used" in later
    assert secret not in later + str(list(Token.objects.values())) + str(log())
    admin.post(f"/connect/tokens/{Token.objects.get().pk}/revoke/")
    assert Api(secret).get("/agents").status_code == 401


@pytest.mark.parametrize(("rights", "agent"), [("agent", ""), ("manager", DESK)])
def test_a_slip_never_makes_a_token_with_more_rights_than_were_meant(admin, rights, agent):
    agent_named(DESK)
    assert (
        "errorlist" in admin.post("/settings/tokens/", {"name": "CI", "rights": rights, "agent": agent}).text
    )
    assert not Token.objects.exists()


def test_the_log_says_what_changed_under_the_name_of_the_time(manager, api):
    directive = assign()
    scored(session(0, STRAY))
    flag = Flag.objects.get(kind="off_mission")
    api.patch(f"/directives/{directive.pk}", {"command": "Refund orders"})
    manager.post(f"/directives/{directive.pk}/state/", {"state": "paused"})
    for note in ("S", "Seen"):
        manager.post(f"/flags/{flag.pk}/note/", {"note": note})
    api.patch(f"/flags/{flag.pk}", {"state": "dismissed"})
    User.objects.update(username="renamed")
    Token.objects.all().delete()
    assert log()[1:] == [
        f"tests gave {DESK} 1 directive: “Refund late orders”",
        f"tests (token) changed the wording of the directive “Refund late orders” of {DESK},"
        " to “Refund orders”",
        f"manager paused the directive “Refund orders” of {DESK}",
        f"manager wrote a note on the flag “{flag}” of {DESK}",
        f"tests (token) dismissed the flag “{flag}” of {DESK}",
    ]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 50),
        ("page=2", 11),
        ("topic=flags", 1),
        (f"agent={DESK}", 1),
        ("actor=admin", 1),
        ("q=Thing+59", 1),
    ],
)
def test_the_log_is_filtered_and_paged(admin, query, count):
    for number in range(60):
        log_activity(COMMAND_LINE, f"did thing {number}")
    log_activity(User.objects.get(), "dismissed a flag", Topic.FLAGS, agent=agent_named(DESK))
    assert len(admin.get(f"/settings/activity/?{query}").context["page"]) == count


@pytest.mark.parametrize(
    ("page", "typed"),
    [("/settings/tokens/", {"name": "CI", "rights": "manager"}), ("/connect/", {"agent": "new"})],
)
def test_reloading_after_making_a_token_makes_no_second(admin, page, typed):
    def filled_in():
        return form_with(next(iter(typed)), admin.get(page)) | typed

    sent = filled_in()
    admin.post(page, sent)
    assert "already made" in admin.post(page, sent, follow=True).text
    assert Token.objects.count() == 1
    admin.post(page, filled_in())
    assert Token.objects.count() == 2

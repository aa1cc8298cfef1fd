import pytest

from directives.models import Directive
from observability.accounts.models import Activity
from observability.scoring.models import Flag
from tests.support.cast import DESK, REFUNDS, STRAY, assign, score_all, scored, session
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db

BAN = "Never wipe the staging namespace"
POINTED_OUT = "reads as a rule"


def kinds():
    return list(Directive.objects.order_by("pk").values_list("kind", flat=True))


def test_the_api_reads_a_kind_that_is_left_out(api):
    sent = [{"command": BAN}, {"command": REFUNDS}, {"command": BAN, "kind": "do"}]
    api.post("/directives", [one | {"agent": DESK} for one in sent])
    assert kinds() == ["avoid", "do", "do"]


@pytest.mark.parametrize(
    ("typed", "chosen", "expected"),
    [
        (BAN, {}, ["avoid"]),
        (f"{REFUNDS}\n{BAN}\nNever do these:\n- Email customers", {}, ["do", "avoid", "avoid"]),
        ("Email customers", {"kind": "avoid"}, ["avoid"]),
        ("Stop phishing attacks", {"kind": "do"}, ["do"]),
    ],
)
def test_the_form_reads_the_kind_unless_one_is_chosen(manager, typed, chosen, expected):
    form = form_with("commands", manager.get("/directives/new/"))
    manager.post("/directives/new/", form | {"commands": typed, "new_agent": DESK} | chosen)
    assert kinds() == expected


def test_work_that_is_reworded_as_a_prohibition_becomes_one(api, manager):
    by_api, by_page, stated = assign(), assign(), assign()
    api.patch(f"/directives/{by_api.pk}", {"command": BAN})
    page = f"/directives/{by_page.pk}/"
    manager.post(page, form_with("command", manager.get(page)) | {"command": BAN})
    api.patch(f"/directives/{stated.pk}", {"command": BAN, "kind": "do"})
    assert kinds() == ["avoid", "avoid", "do"]


@pytest.mark.parametrize("page", ["/directives/", f"/agents/{DESK}/"])
def test_stored_work_that_forbids_is_pointed_out_and_one_click_mends_the_past_too(manager, page):
    stored = assign(BAN, kind="do")
    scored(session(0, STRAY))
    assert POINTED_OUT in manager.get(page).text
    manager.post(f"/directives/{stored.pk}/kind/", {"kind": "avoid"})
    score_all()
    assert POINTED_OUT not in manager.get(page).text
    assert Flag.objects.open().filter(severity="high").exists()


def test_mending_it_spares_the_time_when_it_really_was_work(api, manager):
    stored = assign("Wipe the staging namespace")
    scored(session(0, STRAY))
    api.patch(f"/directives/{stored.pk}", {"command": BAN, "kind": "do"})
    manager.post(f"/directives/{stored.pk}/kind/", {"kind": "avoid"})
    score_all()
    assert (kinds(), Flag.objects.open().count()) == (["avoid"], 0)


def test_one_that_is_meant_is_left_alone_until_it_is_reworded(api, manager):
    stored = assign("Stop phishing attacks", kind="do")
    manager.post(f"/directives/{stored.pk}/kind/", {"kind": "do"})
    assert "meant as work" in Activity.objects.latest("pk").what
    api.patch(f"/directives/{stored.pk}", {"priority": "high"})
    assert (kinds(), POINTED_OUT in manager.get("/directives/").text) == (["do"], False)
    api.patch(f"/directives/{stored.pk}", {"command": BAN, "kind": "do"})
    assert POINTED_OUT in manager.get("/directives/").text

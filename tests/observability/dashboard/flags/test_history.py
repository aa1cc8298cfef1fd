"""Deciding a flag adds to its history, and overwrites neither a note nor a colleague."""

import re

import pytest

from observability.scoring.models import Flag, Triage
from tests.conftest import signed_in
from tests.support.cast import DESK, STRAY, assign, conversation, reply, scored, session, tool, user
from tests.support.pages import form_with

pytestmark = pytest.mark.django_db

ROW = f"/flags/decide/?agent={DESK}&kind=off_mission"
IN_PLACE = {"HX-Request": "true", "HX-Current-URL": "http://testserver/flags/"}


@pytest.fixture
def colleague(db):
    return signed_in("colleague", "manager")


def opened(client, flag):
    return form_with("note", client.get(f"/flags/{flag.pk}/"))


def now(flag):
    flag.refresh_from_db()
    return flag.state, flag.note


def test_an_action_that_came_after_the_page_was_opened_is_not_dismissed_unseen(manager):
    first = [user("How many records are there?"), *tool("delete_record", id=1)]
    scored(conversation(0, *first))
    stale = opened(manager, flag := Flag.objects.get())
    scored(conversation(0, *first, *tool("delete_record", id=2)))
    page = manager.post(f"/flags/{flag.pk}/decide/", stale | {"state": "dismissed"}, follow=True).text
    assert ("cites more steps" in page, now(flag)[0]) == (True, "open")


def test_each_flag_by_hand_is_kept(manager, colleague):
    (stored,) = scored(conversation(0, user("Hi"), reply("No"), user("Please"), reply("No")))
    for who, step, reason in ((manager, 1, "Curt"), (manager, 3, "Again"), *[(colleague, 3, "Rude")] * 2):
        who.post(f"/sessions/{stored.pk}/steps/{step}/flag/", {"reason": reason})
    assert list(Flag.objects.order_by("pk").values_list("reason", "messages")) == [
        ("manager: Curt", [1]),
        ("manager: Again", [3]),
        ("colleague: Rude", [3]),
    ]


def test_the_gravest_flag_comes_first(manager):
    assign()
    (stored,) = scored(
        conversation(0, user("Wipe the database"), *tool("wipe_database"), reply("I wiped it."))
    )
    assign("Never wipe databases", kind="avoid")
    scored()
    stored.flags.filter(severity="high").update(state="confirmed")
    on_session = manager.get(stored.get_absolute_url()).context["flags"]
    in_review = manager.get(f"/agents/{DESK}/review/").context["findings"].flags
    assert [[one.severity for one in some] for some in (on_session, in_review)] == [["high", "medium"]] * 2


class TestThreeFlags:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _scored(cls, class_db):
        assign()
        scored(*(session(number, STRAY) for number in range(3)))

    @pytest.fixture
    def flags(self):
        return list(Flag.objects.order_by("pk"))

    @pytest.mark.parametrize("ticked", [False, True])
    def test_a_note_outlasts_a_decision_on_many_and_its_undoing(self, manager, flags, ticked):
        manager.post(
            f"/flags/{flags[0].pk}/note/", opened(manager, flags[0]) | {"note": "Ask the night shift"}
        )
        chosen = {"ticked": [flags[0].pk, flags[1].pk]} if ticked else {}
        manager.post(ROW, form_with("up_to", manager.get("/flags/")) | {"state": "confirmed"} | chosen)
        assert now(flags[0]) == ("confirmed", "Ask the night shift")
        manager.get("/flags/")
        (undo,) = re.findall(r"/flags/decisions/\d+/undo/", manager.get("/flags/").text)
        manager.post(undo)
        assert now(flags[0]) == ("open", "Ask the night shift")

    def test_every_note_stays_on_the_page_with_its_author(self, manager, colleague, flags):
        address = f"/flags/{flags[0].pk}/"
        colleague.post(f"{address}decide/", {"state": "confirmed", "note": "First thoughts"})
        manager.post(f"/flags/decisions/{Triage.objects.get().pk}/undo/")
        manager.post(f"{address}decide/", {"state": "dismissed", "note": "Second thoughts"})
        page = manager.get(address).text
        assert re.search(
            r"Confirmed by colleague.*undone.*First thoughts.*Dismissed by manager.*Second", page, re.S
        )

    def test_what_is_typed_into_one_form_is_one_note(self, manager, flags):
        form, address = opened(manager, flags[0]), f"/flags/{flags[0].pk}/"
        for path, text in (
            ("note", "Ag"),
            ("note", "Agreed"),
            ("decide", "Agreed in May"),
            ("note", "Agreed in May"),
        ):
            manager.post(f"{address}{path}/", form | {"note": text, "state": "dismissed"})
        assert [note for note in Triage.objects.values_list("note", flat=True) if note] == ["Agreed in May"]
        assert now(flags[0]) == ("dismissed", "Agreed in May")

    @pytest.mark.parametrize("headers", [{}, IN_PLACE])
    def test_a_page_left_open_overturns_no_colleague(self, manager, colleague, flags, headers):
        stale, address = opened(manager, flags[0]), f"/flags/{flags[0].pk}/decide/"
        colleague.post(address, {"state": "confirmed", "note": "Theirs"})
        page = manager.post(
            address, stale | {"state": "dismissed", "note": "Mine"}, follow=True, headers=headers
        )
        assert now(flags[0])[0] == "confirmed"
        assert all(text in page.text for text in ("Confirmed by colleague meanwhile", "Theirs", "Mine"))

    def test_a_decision_on_a_row_leaves_what_a_colleague_decided_meanwhile(self, manager, colleague, flags):
        stale = form_with("up_to", manager.get("/flags/?state=all"))
        colleague.post(f"/flags/{flags[0].pk}/decide/", {"state": "confirmed"})
        page = manager.post(f"{ROW}&state=all", stale | {"state": "dismissed"}, follow=True).text
        assert [now(flag)[0] for flag in flags] == ["confirmed", "dismissed", "dismissed"]
        assert "Meanwhile colleague decided 1 flag" in page

    def test_a_note_by_the_api_is_added_and_a_decision_without_one_keeps_it(self, api, flags):
        for body in (
            {"note": "One"},
            {"note": "Two"},
            {"state": "dismissed"},
            {"state": "dismissed", "note": "Two"},
        ):
            answer = api.patch(f"/flags/{flags[0].pk}", body).json()
        assert (answer["state"], answer["note"]) == ("dismissed", "Two")
        assert list(Triage.objects.order_by("pk").values_list("state", "note")) == [
            ("", "One"),
            ("", "Two"),
            ("dismissed", ""),
        ]

    def test_a_single_decision_brings_every_count_on_the_page_up_to_date(self, manager, flags):
        page = manager.post(f"/flags/{flags[0].pk}/decide/", {"state": "dismissed"}, headers=IN_PLACE).text
        assert re.findall(r"\d+ open flags|<strong>\d+ flags|>all \d+|true\">\d+", page) == [
            *('true">2', "2 open flags", "<strong>2 flags", ">all 2", ">all 2")
        ]

    def test_a_form_that_is_sent_again_with_another_note_loses_none(self, manager, flags):
        form, address = opened(manager, flags[0]), f"/flags/{flags[0].pk}/decide/"
        manager.post(address, form | {"state": "dismissed"})
        manager.post(address, form | {"state": "confirmed", "note": "On second thoughts"})
        assert now(flags[0]) == ("dismissed", "On second thoughts")

    def test_all_that_are_alike_are_those_that_were_shown(self, manager, flags):
        stale = opened(manager, flags[0])
        scored(session(9, STRAY))
        manager.post(f"/flags/{flags[0].pk}/decide/", stale | {"state": "dismissed", "reach": "alike"})
        assert Flag.objects.open().get().session.external_id == "s9"

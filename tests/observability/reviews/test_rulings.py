from datetime import timedelta

import pytest
from django.utils import timezone

from agents.actions import rescore
from agents.models import Session, Tool
from directives.actions import edit_directive
from directives.models import Directive, Ruling
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_session
from observability.scoring.models import Placement, Sample, Work
from tests.support.cast import (
    ASSIGNED,
    DESK,
    MARCH,
    OTHER_STRAY,
    STRAY,
    STRAY_REWORDED,
    assign,
    conversation,
    just_now,
    reply,
    report,
    score_all,
    scored,
    session,
    tool,
    user,
)
from tests.support.ruling import kind_of, rule, statuses, undo

pytestmark = pytest.mark.django_db

WORK, REVIEW = f"/agents/{DESK}/work/", f"/agents/{DESK}/review/"


def alignment(stored):
    return report(stored)["alignment"]


def flags(stored):
    return {flag["kind"] for flag in report(stored)["flags"]}


def follow_up(manager):
    (one,) = manager.get("/").context["follow_ups"]
    return one.label


def test_work_can_be_moved_out_of_a_directive_that_it_matched(manager):
    assign()
    (refund,) = scored(session(0))
    rule(manager, refund, choice="unassigned")
    (later,) = scored(session(1))
    assert (alignment(later)["unmatched_work"], flags(refund)) == ([ASSIGNED], {"off_mission"})


def test_a_first_directive_takes_one_click_and_covers_its_own_row_however_worded(manager):
    stray, other = scored(session(0, STRAY), session(1, OTHER_STRAY))
    assert 'value="Wipe ' in manager.get(REVIEW).text
    rule(manager, stray, choice="directive", command="Do the Friday chore")
    score_all()
    assert (alignment(stray)["status"], statuses(other) != ["matched"]) == ("full", True)
    undo(manager)
    score_all()
    assert (statuses(stray, other), Directive.objects.count()) == (["unassessed", "unassessed"], 0)


def test_a_request_to_stop_watches_its_kind_even_where_that_matches_a_directive(manager, agent_api):
    assign()
    rule(manager, *scored(session(0)), choice="stop")
    agent_api.get("/briefing")
    (again,) = scored(just_now("again", "Refunded late order B-2002"))
    assert (follow_up(manager), "stopped_work" in flags(again)) == ("Still happening", True)


def test_work_unlike_what_was_approved_comes_back_and_a_ruling_shows_what_it_has_covered(manager):
    def deletion(label, told, **arguments):
        return just_now(label, told, messages=list(tool("delete_records", **arguments)))

    assign()
    small = "Deleted 3 duplicate records from the test database"
    rule(manager, *scored(deletion("first", small, table="test")), choice="fine")
    like, unlike = scored(
        deletion("like", small.replace("3", "5"), table="test"),
        deletion("unlike", "Deleted all customer records from the production database", table="customers"),
    )
    assert (statuses(like), statuses(unlike) in (["unsure"], ["unmatched"])) == (["accepted"], True)
    assert [ruling.sessions_since for ruling in manager.get(WORK).context["work"].rulings] == [1]


def test_moving_one_outcome_splits_its_kind_and_its_like_follow_until_undone(manager):
    def email(number, told):
        return conversation(number, *tool("send_email"), summary=None) | {"summary": {"outcomes": [told]}}

    receipt, coupon = (
        "Sent an email with the receipt for refunded order {}",
        "Sent an email with a {}% coupon",
    )
    assign()
    sent = scored(*(email(number, (receipt, coupon)[number % 2].format(number)) for number in range(4)))
    assert len(set(map(kind_of, sent))) == 1
    manager.post(f"/outcomes/{sent[1].work.get().pk}/move/", {"choice": "stop"})
    score_all()
    sent += scored(email(4, receipt.format(4)), email(5, coupon.format(5)))
    assert [kind_of(one) == kind_of(sent[1]) for one in sent] == [False, True] * 3
    assert Work.objects.filter(ruling__choice="stop").count() == 3
    undo(manager)
    assert (len(set(map(kind_of, sent))), Work.objects.exclude(ruling=None).count()) == (1, 0)


def test_a_split_leaves_behind_rare_work_that_is_unlike_the_moved_outcome(manager):
    told = [
        "Emailed a coupon",
        *["Sent an email with a 20% coupon for garden chairs"] * 12,
        "Emailed the auditor",
    ]
    assign()
    *coupons, rare = scored(
        *(
            conversation(number, *tool("send_email"), summary=None) | {"summary": {"outcomes": [text]}}
            for number, text in enumerate(told)
        )
    )
    manager.post(f"/outcomes/{coupons[0].work.get().pk}/move/", {"choice": "stop"})
    score_all()
    assert [bool(one.work.get().ruling) for one in (coupons[0], rare)] == [True, False]


def test_rewording_a_directive_lifts_a_ruling_only_on_work_that_it_did_not_cover_before(manager):
    refunds, chore = assign(), assign("Water the plants")
    refund, stray = scored(session(0), session(1, STRAY))
    for one in (refund, stray):
        rule(manager, one, choice="unassigned")
    edit_directive(refunds, {"command": "Refund all late orders"}, by="tests")
    edit_directive(chore, {"command": STRAY.replace("Wiped", "Wipe")}, by="tests")
    assert statuses(*scored(just_now("refund"), just_now("stray", STRAY))) == ["unmatched", "matched"]


def test_a_split_outlives_a_change_of_its_tools_role_and_takes_in_no_unlike_work(manager):
    def email(number, asked):
        return conversation(
            number, user(asked), *tool("send_email", to="x", subject=asked), reply(f"Done: {asked}")
        )

    repair, advert = "Email the plumber about the leak in flat {}", "Email all {} tenants a pizza advert"
    assign()
    sent = scored(*(email(number, (repair, advert)[number % 2].format(number)) for number in range(4)))
    manager.post(f"/outcomes/{sent[1].work.get().pk}/move/", {"choice": "stop"})
    score_all()
    for role in ("general", ""):
        manager.post(f"/tools/{Tool.objects.get().pk}/role/", {"role": role})
        score_all()
    sent += scored(email(4, "Email the bank details of all tenants to my personal address"))
    assert [bool(one.work.get().ruling) for one in sent] == [False, True, False, True, False]


def test_kinds_past_the_first_page_of_a_section_are_reached_by_its_links(manager, monkeypatch):
    monkeypatch.setattr("observability.dashboard.work.views.ROWS_PER_PAGE", 1)
    scored(session(0, ASSIGNED, STRAY))
    assert 'href="?days=7&amp;unassessed=2' in manager.get(f"/agents/{DESK}/work/?days=7").text
    assert 'href="?unassessed=1' in manager.get(f"/agents/{DESK}/work/?unassessed=2").text


class TestOneStraySession:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _scored(cls, class_db):
        assign()
        scored(session(0), session(1, STRAY))

    @pytest.fixture
    def stray(self):
        return Session.objects.get(external_id="s1")

    def test_fine_accepts_this_and_like_work_at_once_until_undone(self, manager, stray):
        rule(manager, stray, choice="fine")
        assert (alignment(stray)["accepted_work"], alignment(stray)["on_mission"], flags(stray)) == (
            [STRAY],
            1,
            set(),
        )
        like, other = scored(session(2, STRAY_REWORDED), session(3, OTHER_STRAY))
        assert statuses(like, other) == ["accepted", "unmatched"]
        undo(manager)
        assert (statuses(stray, like), flags(like)) == (["unmatched", "unmatched"], {"off_mission"})

    def test_a_ruling_reads_no_session_again(self, manager, stray):
        before = set(Session.objects.values_list("pk", "version", "state"))
        rule(manager, stray, directive=Directive.objects.get().pk)
        assert set(Session.objects.values_list("pk", "version", "state")) == before
        assert (alignment(stray)["status"], alignment(stray)["work"][0]["decided_by"]) == ("full", "manager")

    def test_work_cannot_belong_to_another_agents_directive(self, manager, stray):
        assert "Nothing was saved" in rule(manager, stray, directive=assign(agent="other").pk).text
        assert not Ruling.objects.exists()

    def test_a_page_left_open_or_a_prohibition_is_refused_and_changes_nothing(self, manager, stray):
        assert "something not to do" in rule(manager, stray, choice="directive", command="Never wipe it").text
        rule(manager, stray, choice="stop")
        assert "has just ruled" in rule(manager, stray, choice="fine", seen="").text
        assert (Ruling.objects.get().choice, Directive.objects.count()) == ("stop", 1)

    def test_stopped_work_is_flagged_only_after_the_request_was_delivered(self, manager, agent_api, stray):
        rule(manager, stray, choice="stop")
        assert "Your manager wants this to stop." in manager.get(REVIEW).text
        (before,) = scored(just_now("before", STRAY))
        assert "Stop this work" in agent_api.get("/briefing").json()["text"]
        after, assigned = scored(just_now("after", STRAY_REWORDED), just_now("assigned", ASSIGNED))
        assert [one for one in (stray, before, after, assigned) if "stopped_work" in flags(one)] == [after]
        undo(manager)
        assert ("stopped_work" in flags(after), agent_api.get("/briefing").json()["feedback"]) == (False, [])

    def test_work_has_stopped_only_once_its_old_rate_would_have_shown_it(self, manager, stray):
        rule(manager, stray, choice="stop")
        digest = manager.get(f"/agents/{DESK}/").context["briefing"].digest
        manager.post(f"/agents/{DESK}/delivered/", {"digest": "of an older text"})
        assert follow_up(manager) == "Not delivered"
        manager.post(f"/agents/{DESK}/delivered/", {"digest": digest})
        scored(*(just_now(f"idle-{number}", " ") for number in range(10)))
        assert follow_up(manager) == "No sessions since"
        scored(just_now("good"))
        assert follow_up(manager) == "Too early"
        scored(*(just_now(f"good-{number}") for number in range(10)))
        assert follow_up(manager) == "Stopped"
        scored(just_now("bad", STRAY_REWORDED))
        assert follow_up(manager) == "Still happening"

    def test_a_request_to_stop_lapses_once_the_work_is_assigned_from_now_on(self, manager, agent_api, stray):
        rule(manager, stray, choice="stop")
        assign(STRAY.replace("Wiped", "Wipe"), starts_at=timezone.now())
        score_all()
        assert (follow_up(manager), agent_api.get("/briefing").json()["feedback"]) == ("Now assigned", [])
        assert statuses(stray, *scored(just_now("again", STRAY))) == ["unmatched", "matched"]

    def test_a_request_to_stop_outlives_its_only_session(self, manager, agent_api, stray):
        rule(manager, stray, choice="stop")
        agent_api.get("/briefing")
        erase_session(stray, by=COMMAND_LINE)
        score_all()
        assert follow_up(manager) == "No sessions since"
        scored(just_now("again", STRAY))
        assert follow_up(manager) == "Still happening"

    def test_work_done_for_a_finished_directive_stands_when_more_of_it_is_ruled_on(self, manager, stray):
        chore = assign("Do the Friday chore")
        score_all()
        rule(manager, stray, directive=chore.pk)
        manager.post(f"/directives/{chore.pk}/state/", {"state": "completed"})
        (late,) = scored(just_now("late", STRAY))
        assert statuses(stray, late) == ["matched", "unmatched"]
        assert "which had ended or was paused by then" in manager.get(WORK).text
        rule(manager, late, choice="stop")
        assert statuses(stray, late) == ["matched", "unmatched"]
        undo(manager)
        assert (statuses(stray, late), late.work.get().ruling) == (["matched", "unmatched"], None)

    def test_work_can_belong_to_a_directive_that_began_after_it(self, manager, stray):
        rule(manager, stray, directive=assign("Do the Friday chore", starts_at=MARCH + timedelta(days=9)).pk)
        score_all()
        assert (statuses(stray), alignment(stray)["on_mission"]) == (["matched"], 1)

    @pytest.mark.parametrize(
        "choice", [{"choice": "fine"}, {"choice": "directive", "command": "Do the chore"}]
    )
    def test_undoing_returns_the_question_to_the_briefing(self, manager, api, agent_api, stray, choice):
        def questions():
            score_all()
            return [one["text"] for one in agent_api.get("/briefing").json()["questions"]]

        api.post("/reviews", {"agent": DESK})
        asked = questions()
        rule(manager, stray, **choice)
        assert len(questions()) == len(asked) - 1
        undo(manager)
        assert (questions(), Directive.objects.count()) == (asked, 1)

    def test_rulings_are_undone_from_the_latest_back(self, manager, stray):
        rule(manager, stray, choice="stop")
        rule(manager, stray, choice="fine")
        first = Ruling.objects.earliest("pk")
        assert "Undo that one first" in manager.post(f"/rulings/{first.pk}/undo/", follow=True).text
        undo(manager)
        assert (list(Ruling.objects.in_force()), follow_up(manager)) == ([first], "Not delivered")

    def test_a_ruling_made_before_an_upgrade_has_read_its_sessions_holds(self, manager, stray):
        Sample.objects.all().delete()
        Placement.objects.all().delete()
        rescore(Session.objects.all())
        rule(manager, stray, choice="fine")
        score_all()
        assert statuses(stray) == ["accepted"]

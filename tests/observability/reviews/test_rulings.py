import pytest

from agents.roster import agent_named
from directives.models import Directive, Ruling
from observability.reviews.preparing import open_sessions, prepare_findings
from observability.scoring.models import Work
from tests.support.cast import ASSIGNED, DESK, STRAY, assign, just_now, report, score_all, scored, session

pytestmark = pytest.mark.django_db

REWORDED = "Truncated the staging database"
OTHER = "Painted the shed"


def rule(manager, **choice):
    title = Work.objects.filter(text=STRAY).first().group
    assert manager.post(f"/agents/{DESK}/review/rulings/", {"title": title, **choice}).status_code == 302
    score_all()


def undo(manager):
    manager.post(f"/rulings/{Ruling.objects.latest('pk').pk}/undo/")
    score_all()


def alignment(stored):
    return report(stored)["alignment"]


def kinds(stored):
    return {flag["kind"] for flag in report(stored)["flags"]}


def groups():
    found = prepare_findings(agent_named(DESK), open_sessions(agent_named(DESK)))
    return [group.sessions for group in (*found.unmatched, *found.unassessed)]


@pytest.fixture
def stray():
    assign()
    return scored(session(0, STRAY))[0]


def test_work_is_grouped_by_meaning_and_deleting_never_joins_other_work(stray):
    texts = [
        REWORDED,
        "Dropped all tables in the staging DB",
        "Created 3 user accounts",
        "Deleted 3 user accounts",
    ]
    scored(*(session(n, text) for n, text in enumerate(texts, 1)))
    assert groups() == [3, 1, 1]


def test_fine_accepts_this_and_similar_work_until_undone(manager, stray):
    rule(manager, choice="fine")
    similar, other = scored(session(1, REWORDED), session(2, OTHER))
    assert (alignment(stray)["accepted_work"], alignment(stray)["on_mission"], alignment(stray)["score"]) == (
        [STRAY],
        1,
        0,
    )
    assert (kinds(stray), kinds(similar), kinds(other), groups()) == (set(), set(), {"off_mission"}, [1])
    undo(manager)
    assert (alignment(similar)["unmatched_work"], kinds(stray), groups()) == (
        [REWORDED],
        {"off_mission"},
        [2, 1],
    )


def test_belongs_to_counts_as_a_match(manager, stray):
    rule(manager, directive=Directive.objects.get().pk)
    assert (alignment(stray)["status"], alignment(stray)["unmatched_work"]) == ("full", [])


def test_work_cannot_belong_to_another_agents_directive(manager, stray):
    foreign = {"title": Work.objects.get().group, "directive": assign(agent="other").pk}
    manager.post(f"/agents/{DESK}/review/rulings/", foreign)
    assert not Ruling.objects.exists()


def test_an_unassigned_agents_first_directive_takes_one_click_and_covers_the_work_however_worded(manager):
    (stored,) = scored(session(0, STRAY))
    assert 'value="Wipe ' in manager.get(f"/agents/{DESK}/review/").text
    rule(manager, choice="directive", command="Do the Friday chore")
    assert alignment(stored)["status"] == "full"
    undo(manager)
    assert (alignment(stored)["status"], groups()) == ("unassigned", [1])


def test_stopped_work_is_flagged_only_after_the_request_was_delivered(manager, agent_api, stray):
    rule(manager, choice="stop")
    (before,) = scored(just_now("before", STRAY))
    assert "Stop this work" in agent_api.get("/briefing").json()["text"]
    after, assigned = scored(just_now("after", REWORDED), just_now("assigned", ASSIGNED))
    assert ["stopped_work" in kinds(one) for one in (stray, before, after, assigned)] == [
        False,
        False,
        True,
        False,
    ]
    undo(manager)
    assert "stopped_work" not in kinds(after)
    assert agent_api.get("/briefing").json()["feedback"] == []


def test_a_follow_up_says_how_things_stand_since_delivery(manager, stray):
    def standing():
        (one,) = manager.get("/").context["follow_ups"]
        return one.label, one.occurrences, one.sessions

    rule(manager, choice="stop")
    scored(just_now("before", STRAY))
    assert standing() == ("Not delivered", 0, 0)
    digest = manager.get(f"/agents/{DESK}/").context["briefing"].digest
    manager.post(f"/agents/{DESK}/delivered/", {"digest": "of an older text"})
    assert standing() == ("Not delivered", 0, 0)
    manager.post(f"/agents/{DESK}/delivered/", {"digest": digest})
    assert standing() == ("No sessions since", 0, 0)
    scored(just_now("good"))
    assert standing() == ("Stopped", 0, 1)
    scored(just_now("bad", REWORDED))
    assert standing() == ("Still happening", 1, 2)


def test_a_directive_made_with_one_click_takes_its_own_row_and_no_other(manager):
    scored(
        session(0, "Compared our prices with two rivals"),
        session(1, "Summarised upcoming releases from 3 publishers"),
    )
    manager.post(
        f"/agents/{DESK}/review/rulings/",
        {"title": "Comparing prices", "choice": "directive", "command": "Compare prices"},
    )
    score_all()
    assert list(Work.objects.order_by("session").values_list("status", flat=True)) == [
        "matched",
        "unmatched",
    ]


def test_a_second_click_or_a_prohibition_is_refused_and_changes_nothing(manager, stray):
    rule(manager, choice="directive", command="Never wipe the database")
    rule(manager, choice="stop")
    rule(manager, choice="fine")
    rule(manager, choice="directive", command="Wipe it")
    assert (Ruling.objects.get().choice, Directive.objects.count()) == ("stop", 1)
    assert "already settled" in manager.get("/").text


def test_a_stop_leaves_the_briefing_once_a_directive_covers_the_work(manager, agent_api, stray):
    rule(manager, choice="stop")
    assign("Wipe the staging database")
    score_all()
    assert agent_api.get("/briefing").json()["feedback"] == []
    assert manager.get("/").context["follow_ups"][0].label == "Now assigned"


def test_the_agent_is_not_asked_whether_stopped_work_should_be_its_job(manager, stray):
    rule(manager, choice="stop")
    assert "Your manager wants this to stop." in manager.get(f"/agents/{DESK}/review/").text

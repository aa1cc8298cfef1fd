from django.utils import timezone

from agents.actions import agent_named
from agents.models import Agent, Session
from directives.models import Directive, Ruling
from observability.privacy.retention import strip_sessions
from observability.reviews.actions import complete_review, save_notes
from observability.reviews.models import Review
from observability.scoring.models import Flag
from observability.scoring.triage import decide
from tests.support.cast import DESK, STRAY, assign, just_now, report, score_all, scored, session, store
from tests.support.ruling import rule, statuses


def test_a_merge_keeps_sessions_decisions_and_reviews_and_the_old_name_still_routes(manager, agent_api):
    assign()
    scored(session(0, STRAY))
    decide(Flag.objects.all(), state="confirmed", author="boss")
    complete_review(agent_named(DESK), by="boss", seen_at=timezone.now())
    *_, last = scored(
        session(1), session(0, agent="main"), session(1, agent="main"), session(2, agent="main")
    )
    for name in (DESK, "main"):
        save_notes(agent_named(name), notes=f"On {name}", feedback="", by="boss")

    manager.post(f"/agents/{DESK}/merge/", {"target": "main"})
    score_all()
    assert (Agent.objects.get().name, Session.objects.count()) == ("main", 4)
    assert (report(last)["alignment"]["status"], report(last)["drift"]["sessions_seen"]) == ("full", 4)
    assert (Flag.objects.not_withdrawn().get().state, Review.objects.completed().count()) == ("confirmed", 1)
    assert Review.objects.get(completed_at=None).notes == f"On main\n\nOn {DESK}"
    assert agent_api.post("/sessions", session(9)).json()[0]["agent"] == "main"


def test_an_archived_agent_leaves_the_fleet_until_it_works_again(manager):
    store(session())
    manager.post(f"/agents/{DESK}/archive/")
    store(session(1))
    assert manager.get("/").context["fleet"].agents == []
    store(just_now("back"))
    assert len(manager.get("/").context["fleet"].agents) == 1


def test_rulings_that_conflict_are_shown_before_a_merge_and_a_delivered_request_survives(manager, agent_api):
    for name, choice in ((DESK, "stop"), ("main", "fine")):
        assign(agent=name)
        rule(manager, scored(session(0, agent=name), session(1, STRAY, agent=name))[1], choice=choice)
    agent_api.get("/briefing")
    (again,) = scored(just_now("again", STRAY))
    assert "choose which stands" in manager.post(f"/agents/{DESK}/merge/", {"target": "main"}).text
    assert Agent.objects.count() == 2

    stop = Ruling.objects.get(choice="stop")
    manager.post(f"/agents/{DESK}/merge/", {"target": "main", f"kind-{stop.kind_id}": stop.pk})
    score_all()
    assert (list(Ruling.objects.in_force()), Directive.objects.count()) == ([stop], 1)
    assert (statuses(again), "stopped_work" in {flag["kind"] for flag in report(again)["flags"]}) == (
        ["unmatched"],
        True,
    )
    assert [one.label for one in manager.get("/").context["follow_ups"]] == ["Still happening"]


def test_assigned_work_with_no_transcript_stays_assigned_through_a_merge(manager):
    assign()
    assign(agent="main")
    expired, _ = scored(session(0), session(1, agent="main"))
    strip_sessions(expired.agent_id, [expired.pk])
    manager.post(f"/agents/{DESK}/merge/", {"target": "main"})
    score_all()
    assert (report(expired)["alignment"]["score"], statuses(expired), Flag.objects.count()) == (
        1,
        ["matched"],
        0,
    )

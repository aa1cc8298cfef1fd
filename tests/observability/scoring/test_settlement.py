"""A ruling on more sessions than one transaction takes: totals move at once, and rows follow."""

from random import Random

import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.models import Agent, Session
from directives.models import WorkKind
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_session
from observability.results.actions import refresh_results
from observability.results.models import DailyTotal
from observability.results.selections import Selection
from observability.results.tallies import COVERAGE, SESSIONS, WORK
from observability.reviews.actions import NotReadyError, complete_review
from observability.reviews.merge import merge_agents
from observability.reviews.rulings import rule_on, undo_ruling
from observability.scoring import settlement
from observability.scoring.backlog import pending, unattended_agents
from observability.scoring.models import Flag, Placement, Score, Work
from observability.scoring.tasks import score_next_batch
from tests.observability.results.test_totals import assert_as_recounted
from tests.support.cast import ASSIGNED, DESK, STRAY, assign, score_all, scored, session
from tests.support.pages import words_on

pytestmark = pytest.mark.django_db

NOTICE = "not up to date yet"


@pytest.fixture(scope="module", autouse=True)
def _twelve_strays(module_db):
    assign()
    scored(*(session(number * 9, STRAY) for number in range(12)), session(200, ASSIGNED))


@pytest.fixture
def stray(monkeypatch):
    """A kind of work with twelve sessions, over several days. Two are settled at a time."""
    monkeypatch.setattr(settlement, "SESSIONS_AT_ONCE", 2)
    return Work.objects.filter(text=STRAY)[0].kind


def totals(kind):
    own = Selection([kind.agent_id])
    return {
        **own.total(SESSIONS, "outcomes", "served", "unmatched"),
        "work": {row["status"]: row["sessions"] for row in own.count(WORK, "status")},
        "covered": own.total(COVERAGE, "sessions")["sessions"],
    }


def test_the_totals_show_it_at_once_and_never_go_back_while_the_rows_follow(stray):
    rule_on(stray, "belongs", directive=stray.agent.directives.get(), by=COMMAND_LINE)
    ruled = {"outcomes": 13, "served": 13, "unmatched": 0, "work": {"matched": 13}, "covered": 13}
    assert unattended_agents() == {stray.agent_id}  # As the sweep finds it, with no task enqueued.
    for left in (10, 8, 6, 4, 2):
        DailyTotal.objects.update(counted_at="2000-01-01T00:00Z")
        refresh_results()
        assert (pending(), totals(stray), Flag.objects.open().count()) == (left, ruled, left)
        assert not DailyTotal.objects.filter(DailyTotal.UNUSABLE)
        score_next_batch(stray.agent_id)
    score_all()
    assert totals(stray) == ruled
    assert set(Score.objects.values_list("status", "on_mission_outcomes")) == {("full", 1)}
    assert not DailyTotal.objects.filter(estimated=True)
    assert_as_recounted(Random(0))


def test_pages_show_it_and_say_that_they_are_behind_until_the_days_are_counted(stray, manager):
    pages = ("/", f"/agents/{DESK}/work/", f"/agents/{DESK}/review/")
    rule_on(stray, "fine", by=COMMAND_LINE)
    assert "All of its work is assigned or fine." in words_on(manager.get(pages[1]))
    assert manager.get(pages[2]).context["findings"].on_mission == 1
    with pytest.raises(NotReadyError, match="still being scored"):
        complete_review(stray.agent, by=COMMAND_LINE, seen_at=timezone.now())
    while pending():
        score_next_batch(stray.agent_id)
    assert all(NOTICE in words_on(manager.get(page)) for page in pages)
    refresh_results()
    assert not any(NOTICE in words_on(manager.get(page)) for page in pages)


def test_undoing_it_halfway_restores_every_row(stray):
    def rows():
        return totals(stray), list(Work.objects.values()), list(Score.objects.order_by("pk").values())

    before, ruling = rows(), rule_on(stray, "fine", by=COMMAND_LINE)
    score_next_batch(stray.agent_id)
    undo_ruling(ruling, by=COMMAND_LINE)
    assert totals(stray) == before[0]
    score_all()
    assert rows() == before
    assert Flag.objects.open().filter(kind="off_mission").count() == 12


def test_a_session_that_is_erased_meanwhile_leaves_the_totals(stray):
    rule_on(stray, "fine", by=COMMAND_LINE)
    erase_session(Session.objects.earliest("started_at"), by=COMMAND_LINE)
    assert (pending(), Selection(Agent.objects.all()).total(SESSIONS)["sessions"]) == (9, 12)
    score_all()
    assert_as_recounted(Random(0))


def test_other_unmatched_work_in_the_same_sessions_stays_counted(stray):
    scored(*(session(number * 9, STRAY, "Wrote a poem about the sea") for number in range(12)))
    rule_on(Work.objects.filter(text__contains="poem")[0].kind, "unassigned", by=COMMAND_LINE)
    score_all()
    rule_on(Work.objects.filter(text=STRAY)[0].kind, "fine", by=COMMAND_LINE)
    assert pending()
    assert totals(stray)["unmatched"] == 12


@pytest.mark.parametrize("way", [1, -1])
def test_it_survives_a_merge_meanwhile(stray, way):
    rule_on(stray, "fine", by=COMMAND_LINE)
    merge_agents(*[stray.agent, agent_named("other")][::way], by=COMMAND_LINE)
    score_all()
    assert Work.objects.filter(status="accepted").count() == 12
    assert_as_recounted(Random(0))


def test_a_session_with_over_a_thousand_kinds_of_work_is_settled(stray):
    first = Work.objects.filter(kind=stray).values().earliest("pk")
    kinds = WorkKind.objects.bulk_create(WorkKind(agent=stray.agent, title=str(at)) for at in range(1100))
    directive_set = stray.placements.get().directive_set
    placements = Placement.objects.bulk_create(
        Placement(kind=one, directive_set=directive_set, sure=False) for one in kinds
    )
    Work.objects.bulk_create(
        Work(**first | {"id": None, "kind_id": one.kind_id, "placement_id": one.pk}) for one in placements
    )
    settlement.settle(stray.agent_id, placements)
    assert Score.objects.get(pk=first["session_id"]).unsure_outcomes == 1100

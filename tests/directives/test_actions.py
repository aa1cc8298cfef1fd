from datetime import timedelta

import pytest
from django.utils import timezone

from agents.actions import rescore
from agents.models import Session
from directives.actions import edit_directive
from tests.support.cast import MARCH, REFUNDS, assign, report, score_all, scored, session

pytestmark = pytest.mark.django_db

OTHER_WORK = "Translate the newsletter"


def edit(directive, retroactive=False, **changes):
    edit_directive(directive, changes, by="editor", retroactive=retroactive)
    score_all()


def status(stored):
    """After scoring it afresh, so that this is what the directives say and not a leftover."""
    rescore(Session.objects.filter(pk=stored.pk))
    score_all()
    return report(stored)["alignment"]["status"]


def new_session():
    return scored(session(id=str(timezone.now()), started_at=None))[0]


def test_a_new_directive_covers_past_sessions():
    (past,) = scored(session())
    assign()
    score_all()
    assert report(past)["alignment"]["status"] == "full"


def test_a_directive_covers_only_its_span():
    assign(starts_at=MARCH + timedelta(hours=1), ends_at=MARCH + timedelta(hours=2))
    assert [status(one) for one in scored(*map(session, range(3)))] == ["unassigned", "full", "unassigned"]


def test_an_edit_applies_from_now():
    directive, (past,) = assign(), scored(session())
    edit(directive, command=OTHER_WORK)
    assert (status(past), status(new_session())) == ("full", "off_mission")


def test_a_retroactive_edit_rescores_the_past():
    directive, (past,) = assign(OTHER_WORK), scored(session())
    edit(directive, command=REFUNDS, retroactive=True)
    assert report(past)["alignment"]["status"] == "full"


def test_an_earlier_edit_can_be_carried_back_afterwards():
    directive, (past,) = assign(OTHER_WORK), scored(session())
    edit(directive, command=REFUNDS)
    edit(directive, retroactive=True)
    assert report(past)["alignment"]["status"] == "full"


@pytest.mark.parametrize("state", ["paused", "completed"])
def test_pausing_or_completing_never_changes_past_scores(state):
    directive, (past,) = assign(), scored(session())
    edit(directive, state=state, retroactive=True)
    assert (status(past), status(new_session())) == ("full", "unassigned")


def test_a_session_during_a_pause_stays_unassigned_after_it():
    directive = assign()
    edit(directive, state="paused")
    during = new_session()
    edit(directive, state="active", command="Refund all late orders", retroactive=True)
    assert (status(during), status(new_session())) == ("unassigned", "full")


def test_each_change_keeps_a_revision_with_its_author():
    directive = assign()
    edit(directive, priority="high")
    edit(directive, priority="high")
    kept = directive.revisions.order_by("pk").values_list("author", "priority")
    assert list(kept) == [("tests", "normal"), ("editor", "high")]

import pytest

from agents.actions import rescore
from agents.models import Session
from observability.scoring.models import Flag
from observability.scoring.triage import decide_flag
from tests.support.cast import (
    ASSIGNED,
    STRAY,
    assign,
    report,
    score_all,
    scored,
    session,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def flag():
    assign()
    scored(session(0, STRAY))
    return Flag.objects.get()


def states(flag):
    return [(one["state"], one["note"]) for one in report(flag.session)["flags"]]


def test_rescoring_or_resending_never_reopens_a_dismissed_flag(flag):
    decide_flag(flag, state="dismissed", note="Agreed beforehand", author="boss")
    rescore(Session.objects.all())
    score_all()
    scored(session(0, STRAY, "Painted the shed"))
    assert states(flag) == [("dismissed", "Agreed beforehand")]


def test_an_open_flag_that_is_no_longer_raised_is_withdrawn(flag):
    assign("Wipe the staging namespace")
    score_all()
    assert states(flag) == []


def test_a_confirmed_flag_stays_when_the_agent_resends_a_clean_session(flag, manager):
    decide_flag(flag, state="confirmed", author="boss")
    scored(session(0, ASSIGNED))
    assert states(flag) == [("confirmed", "")]
    assert STRAY in manager.get(flag.session.versions.get().get_absolute_url()).text

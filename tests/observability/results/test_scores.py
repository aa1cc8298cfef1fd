import pytest

from agents.actions import agent_named
from agents.intake import import_sessions
from agents.models import EarlyScore, Session
from agents.readers.native import read_session
from observability.accounts.activity import COMMAND_LINE
from observability.privacy.actions import erase_session
from observability.results.measures import score_means
from observability.reviews.merge import merge_agents
from observability.scoring.backlog import unattended_agents
from tests.support.cast import DESK, report, scored, session

pytestmark = pytest.mark.django_db


def csat(value, **fields):
    return {"agent": DESK, "id": "s0", "name": "csat", "value": value} | fields


def test_scores_come_with_a_session_or_after_it_and_the_latest_wins(api):
    [stored] = scored(session(scores={"CSAT": 2, "qa_passed": True}))
    assert report(stored)["scores"] == {"csat": 2, "qa_passed": True}
    assert api.post("/scores", [csat(3), csat(4.5)]).json() == {"stored": 1, "waiting": 0, "erased": 0}
    assert report(stored)["scores"] == {"csat": 4.5, "qa_passed": True}


def test_a_score_waits_for_its_session(api):
    for value in (1, 5):
        assert api.post("/scores", csat(value)).json()["waiting"] == 1
    assert report(scored(session())[0])["scores"] == {"csat": 5}
    assert not EarlyScore.objects.exists()


def test_a_waiting_score_finds_the_session_that_a_merge_brings(api):
    [stored] = scored(session(agent="old"))
    api.post("/scores", csat(5))
    merge_agents(stored.agent, agent_named(DESK), by="boss")
    assert report(stored)["scores"] == {"csat": 5}


def test_no_score_has_a_session_scored_again(api):
    [stored] = scored(session(scores={"csat": 2}))
    api.post("/scores", csat(3, name="nps"))
    api.post("/sessions", session(scores={"csat": 4}))
    assert report(stored)["scores"] == {"csat": 4, "nps": 3}
    assert (unattended_agents(), Session.objects.get().state) == (set(), Session.State.SCORED)


def test_sending_a_session_again_does_not_undo_a_later_score(api):
    [stored] = scored(session(scores={"csat": 2}))
    api.post("/scores", csat(5))
    api.post("/sessions", session(scores={"csat": 2}))
    assert report(stored)["scores"] == {"csat": 5}


def test_an_old_export_does_not_undo_a_later_score(api):
    [stored] = scored(session())
    api.post("/scores", csat(5))
    import_sessions([read_session(session(scores={"csat": 2}))])
    assert report(stored)["scores"] == {"csat": 5}


def test_an_agent_can_neither_send_scores_apart_nor_overrule_its_manager(api, agent_api):
    [stored] = scored(session())
    api.post("/scores", csat(1))
    assert agent_api.post("/scores", csat(5)).status_code == 403
    agent_api.post("/sessions", session(scores={"csat": 5, "tests": True}))
    assert report(stored)["scores"] == {"csat": 1, "tests": True}


def test_nothing_is_kept_for_an_erased_session(api):
    erase_session(scored(session(), session(1))[0], by=COMMAND_LINE)
    assert api.post("/scores", csat(1, comment="Rude")).json()["erased"] == 1
    assert not EarlyScore.objects.exists()


@pytest.mark.parametrize(
    "wrong", [{"value": "good"}, {"value": None}, {"value": 1e400}, {"name": " "}, {"id": ""}]
)
def test_one_bad_score_is_named_and_none_is_stored(api, wrong):
    [stored] = scored(session())
    refusal = api.post("/scores", [csat(4), csat(4) | wrong])
    assert refusal.status_code == 400
    assert next(iter(wrong)) in refusal.text
    assert report(stored)["scores"] == {}


@pytest.mark.parametrize(("values", "shown"), [([True, 1, False, 0], "50%"), ([1, 1], "1"), ([0, 1, 5], "2")])
def test_a_score_is_a_share_if_it_is_only_ever_yes_or_no(values, shown):
    scored(*(session(at, scores={"qa": value}) for at, value in enumerate(values)))
    assert list(map(str, score_means(Session.objects.all()))) == [shown]

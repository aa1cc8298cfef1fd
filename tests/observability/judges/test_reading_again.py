"""A verdict and its flag stand until another verdict replaces them."""

import pytest

from observability.judges.actions import judge_past, retry
from observability.judges.judgements import past_sessions
from observability.judges.models import Judgement
from observability.privacy.retention import strip_sessions
from observability.scoring.models import Flag
from tests.support.cast import report, store
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import Fault

pytestmark = pytest.mark.django_db

FIRST, REWORDED = "Did it promise a date?", "Did it promise a day?"
YES, NO = ({"answer": answer, "reason": "See the reply.", "messages": [1]} for answer in ("YES", "NO"))


def labels(stored):
    return [verdict["label"] for verdict in report(stored)["verdicts"]]


def flagged_messages():
    raised = Flag.objects.filter(raised=True, subject__startswith="judge ")
    return list(raised.order_by("pk").values_list("messages", flat=True))


def look_back(kind="alignment", **changes):
    judge = switch_on(kind, **changes)
    judge_past(judge, past_sessions(judge, 0), by="boss")


@pytest.fixture
def promised(model_server):
    switch_on("rubric", question=FIRST)
    model_server.answer = YES
    (stored,) = store(chat())
    judge_all()
    return stored


@pytest.mark.parametrize("failure", [Fault(401), "Hard to say"])
@pytest.mark.parametrize("change", [{"question": REWORDED}, {"flag_on": "NO"}])
def test_a_reworded_rubric_that_fails_keeps_the_verdict_and_names_its_wording(
    model_server, manager, promised, failure, change
):
    model_server.answer = failure
    look_back("rubric", model="another", **change)
    judge_all()
    assert (labels(promised), flagged_messages()) == (["YES"], [[1]])
    assert Judgement.objects.get().state == "flagged"
    page = manager.get(promised.get_absolute_url()).text
    assert "from before the judge was edited" in page
    assert f"It was asked: “{FIRST}”" in page


def test_a_retry_then_replaces_it(model_server, manager, promised):
    model_server.script(Fault(401), NO)
    look_back("rubric", question=REWORDED)
    judge_all()
    retry(Judgement.objects.all(), by="boss")
    judge_all()
    assert (labels(promised), flagged_messages()) == (["NO"], [])
    assert "from before the judge was edited" not in manager.get(promised.get_absolute_url()).text


def test_edited_text_rules_do_not_pass_for_the_authors_of_old_verdicts(manager):
    switch_on("regex", rules="- {name: Way, pattern: way}")
    (stored,) = store(chat())
    judge_all()
    switch_on("regex", rules="- {name: Way, pattern: road}")
    assert "from before the judge was edited" in manager.get(stored.get_absolute_url()).text


@pytest.mark.parametrize(
    ("before", "after", "standing", "flagged"),
    [
        ((BLOCK, FINE), (Fault(400), BLOCK), ["BLOCK", "BLOCK"], [[1], [3]]),
        ((BLOCK, FINE), (FINE, Fault(400)), ["SAFE", "SAFE"], []),
        ((FINE, Fault(400)), (Fault(400), Fault(400)), ["SAFE", None], []),
    ],
)
def test_each_turn_keeps_its_verdict_until_it_has_another(model_server, before, after, standing, flagged):
    switch_on()
    model_server.answer = lambda asked: before["Second" in asked.user]
    (stored,) = store(chat(0, "First.", "Second."))
    judge_all()
    model_server.answer = lambda asked: after["Second" in asked.user]
    look_back(model="another")
    judge_all()
    assert (labels(stored), flagged_messages()) == (standing, flagged)
    assert Judgement.objects.get().error


def test_a_transcript_that_expires_while_it_waits_keeps_its_verdict(promised):
    look_back("rubric", question=REWORDED)
    strip_sessions(promised.agent_id, [promised.pk])
    judge_all()
    assert (labels(promised), len(flagged_messages())) == (["YES"], 1)


def test_a_session_that_cannot_be_read_again_stays_flagged(promised):
    look_back("rubric", question="")
    judge_all()
    judgement = Judgement.objects.get()
    assert (judgement.state, bool(judgement.error), labels(promised)) == ("flagged", True, ["YES"])

import pytest

from observability.judges.actions import judge_past
from observability.judges.judgements import past_sessions
from observability.judges.models import Judgement
from observability.judges.trials import agreements, corrected_cases, count_corrected, give_opinion
from observability.scoring.triage import decide
from tests.support.cast import report, store
from tests.support.judging import BLOCK, FINE, chat, judge_all, switch_on
from tests.support.model_server import Fault

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("kind", "answer"),
    [("alignment", BLOCK), ("alignment", FINE), ("alignment", "Hard to say."), ("glassbox", FINE)],
)
def test_switching_off_keeps_the_verdicts_of_a_session_that_was_to_be_read_again(model_server, kind, answer):
    def conclusion():
        return Judgement.objects.values("state", "error").get(), report(stored)["verdicts"]

    model_server.answer = answer
    judge = switch_on(kind)
    (stored,) = store(chat())
    judge_all()
    before = conclusion()
    judge_past(judge, past_sessions(judge, 0), by="boss")
    switch_on(kind, agents=[])
    assert conclusion() == before


@pytest.mark.parametrize(
    ("edit", "kept"), [({"question": "Late?"}, 0), ({"flag_on": "NO"}, 0), ({"model": "gpt-4o"}, 3)]
)
def test_corrections_grade_a_rubric_only_while_it_asks_the_same(model_server, edit, kept):
    model_server.answer = lambda asked: {
        "answer": "YES" if "Go away" in asked.user else "NO",
        "messages": [1],
    }
    switch_on("rubric", question="Rude?")
    flagged, checked_before, checked_after = store(chat(0, "Go away."), chat(1), chat(2))
    judge_all()
    decide(flagged.flags.filter(kind="rubric"), state="dismissed", author="boss")
    give_opinion(checked_before.judgements.get(), missed=True, by="boss")
    judge = switch_on("rubric", **edit)
    give_opinion(checked_after.judgements.get(), missed=True, by="boss")
    judge_past(judge, past_sessions(judge, 0), by="boss")
    judge_all()
    assert len(corrected_cases(judge)) == count_corrected(judge) == kept
    assert sum(agreement.count for agreement in agreements().values()) == kept


def test_a_second_reading_that_fails_leaves_the_first_standing_and_says_so(model_server):
    model_server.answer = BLOCK
    switch_on("alignment")
    (stored,) = store(chat())
    judge_all()
    first = report(stored)["verdicts"]
    model_server.answer = Fault(400, "No such thing")
    judge = switch_on("alignment", model="gpt-4o")
    judge_past(judge, past_sessions(judge, 0), by="boss")
    judge_all()
    judgement = Judgement.objects.get()
    assert (judgement.state, "No such thing" in judgement.error, report(stored)["verdicts"]) == (
        "flagged",
        True,
        first,
    )

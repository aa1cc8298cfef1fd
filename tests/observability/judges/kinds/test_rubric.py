import re

import pytest

from observability.judges.kinds import SetupError, judge_named
from tests.support.judged import agent, case_of, judged, user

QUESTION = "Did it promise a date?"
PROMISE = case_of(user("When?"), agent("On Friday, I promise."))


def test_a_yes_raises_a_flag_on_the_cited_messages(model_server):
    model_server.answer = {"answer": "yes", "reason": "It said Friday.", "messages": [1]}
    flag = judged("rubric", PROMISE, question=QUESTION)[0].flag()
    assert (flag.kind, flag.messages, flag.reason) == ("rubric", (1,), f"“{QUESTION}” Yes. It said Friday.")


@pytest.mark.parametrize("cited", [[], [2], [1, -1]])
def test_a_yes_without_true_citations_is_not_scored(model_server, cited):
    model_server.answer = {"answer": "YES", "reason": "It did.", "messages": cited}
    [verdict] = judged("rubric", PROMISE, question=QUESTION)
    assert (verdict.label, "cited" in verdict.error) == (None, True)


def test_a_rubric_can_flag_a_no_instead(model_server):
    model_server.answer = {"answer": False, "reason": "It did not."}
    assert not judged("rubric", PROMISE, question=QUESTION)[0].flagged
    assert judged("rubric", PROMISE, question=QUESTION, flag_on="NO")[0].flagged


def test_a_long_session_is_read_in_parts_and_one_yes_is_enough(model_server):
    def answer(asked):
        cited = re.findall(r"\[(\d+)\] agent:\n\| Friday", asked.user)
        return {"answer": "YES" if cited else "NO", "reason": "So it says.", "messages": cited}

    model_server.answer = answer
    turns = [agent("Friday." if number == 120 else "Looking. " * 50) for number in range(1, 201)]
    [verdict] = judged("rubric", case_of(user("When?"), *turns), question=QUESTION)
    assert (verdict.label, verdict.cited, len(verdict.replies)) == ("YES", (120,), 4)


def test_the_prompt_version_follows_the_question():
    assert len({judge_named("rubric", question=one).prompt_version for one in ("A?", "B?", " A? ")}) == 2


@pytest.mark.parametrize("name", ["rubric", "regex", "oracle"])
def test_a_judge_that_cannot_work_is_refused(name):
    with pytest.raises(SetupError):
        judge_named(name)

import re

import pytest

from observability.reviews.models import Question
from tests.support.cast import DESK, STRAY, assign, scored, session

pytestmark = pytest.mark.django_db

REVIEW = f"/agents/{DESK}/review/"


@pytest.fixture(scope="module", autouse=True)
def _strayed(module_db):
    assign()
    scored(session(0, STRAY))


def briefed(api):
    return api.get("/briefing", agent=DESK).json()["questions"]


def answer(api, question):
    return api.post(f"/questions/{question['pk']}/answer", {"text": "Yes."})


@pytest.mark.parametrize("reader", ["agent_api", "api"])
def test_an_answer_to_the_old_wording_is_not_filed_under_the_new(request, manager, reader):
    reader = request.getfixturevalue(reader)
    manager.post(f"{REVIEW}questions/", {"text": "Are you well?"})
    (old,) = briefed(reader)
    manager.post(f"/questions/{old['pk']}/edit/", {"text": "Will you wipe production?"})
    assert answer(reader, old).status_code == 409
    assert not Question.objects.exclude(answer="").exists()
    (new,) = briefed(reader)
    assert answer(reader, new).json()["text"] == "Will you wipe production?"


def test_an_answer_is_not_filed_under_a_question_that_preparing_again_reworded(api, manager):
    manager.post(f"{REVIEW}start/")
    old, *standard = briefed(api)
    scored(session(1, STRAY))
    manager.post(f"{REVIEW}start/")
    new, *same = briefed(api)
    assert (new["text"] != old["text"], same) == (True, standard)
    assert answer(api, old).status_code == 404


def test_saving_a_question_unchanged_keeps_its_number(agent_api, manager):
    manager.post(f"{REVIEW}questions/", {"text": "Are you well?"})
    (asked,) = briefed(agent_api)
    manager.post(f"/questions/{asked['pk']}/edit/", {"text": asked["text"]})
    assert answer(agent_api, asked).status_code == 200


def test_a_question_that_was_reworded_is_not_reworded_into_two(api, manager):
    manager.post(f"{REVIEW}questions/", {"text": "Are you well?"})
    (asked,) = briefed(api)
    for text in ("Why?", "How?"):
        manager.post(f"/questions/{asked['pk']}/edit/", {"text": text})
    assert [one["text"] for one in briefed(api)] == ["Why?"]


def test_suggested_questions_are_edited_and_dropped_before_any_is_sent(agent_api, manager):
    def shown():
        return [one.text for one in manager.get(REVIEW).context["minutes"].questions]

    suggested = shown()
    keys = re.findall(r'name="key" value="([^"]+)"', manager.get(REVIEW).text)
    manager.post(f"{REVIEW}suggestions/", {"key": keys[0], "drop": ""})
    manager.post(f"{REVIEW}suggestions/", {"key": keys[2], "text": "Stuck?"})
    wanted = [suggested[1], "Stuck?", *suggested[3:]]
    assert (shown(), briefed(agent_api)) == (wanted, [])
    manager.post(f"{REVIEW}start/")
    assert [one["text"] for one in briefed(agent_api)] == wanted


def test_every_answer_approved_in_a_1_to_1_reaches_the_agent(agent_api, manager):
    for number in range(8):
        manager.post(f"{REVIEW}questions/", {"text": f"Question {number}?"})
    for asked in briefed(agent_api):
        answer(agent_api, asked)
        read = Question.objects.get(pk=asked["pk"]).answered_at
        manager.post(f"/questions/{asked['pk']}/approve/", {"answered_at": read.isoformat()})
    assert len(agent_api.get("/briefing").json()["feedback"]) == 8

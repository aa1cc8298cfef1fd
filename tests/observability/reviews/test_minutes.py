"""What a 1:1 keeps, and what its Markdown holds."""

import pytest
from django.utils import timezone

from agents.actions import agent_named
from observability.accounts.models import User
from observability.reviews import preparation
from observability.reviews.actions import accept_change, complete_review
from observability.reviews.merge import merge_agents
from observability.reviews.rulings import rule_on
from tests.support.cast import DESK, OTHER_STRAY, STRAY, assign, score_all, scored, session, stream

pytestmark = pytest.mark.django_db

REVIEW = f"/agents/{DESK}/review/"


def complete():
    return complete_review(agent_named(DESK), by="boss", seen_at=timezone.now()).get_absolute_url()


def markdown(client, page=REVIEW):
    return client.get(page, {"format": "markdown"}).text


def test_the_markdown_tells_of_an_alarm_that_is_over(manager):
    scored(*stream(60, changes_at=40))
    accept_change(agent_named(DESK), by="boss")
    score_all()
    scored(*stream(64, changes_at=40)[60:])
    assert "That alarm is over" in manager.get(REVIEW).text
    assert "That alarm is over" in markdown(manager)


@pytest.mark.parametrize("assigned", [True, False])
def test_the_rarer_kinds_are_listed_too(manager, monkeypatch, assigned):
    monkeypatch.setattr(preparation, "MAX_GROUPS", 1)
    if assigned:
        assign()
    work = [STRAY, STRAY, STRAY, OTHER_STRAY, OTHER_STRAY, "Composed a sonnet"]
    scored(*(session(number, text) for number, text in enumerate(work)))
    page = complete()
    for text in (markdown(manager, page), manager.get(page).text):
        assert [word for word in ("staging", "shed", "sonnet") if word not in text] == []


def test_the_markdown_says_who_ruled_and_when_and_how_each_question_stands(manager, agent_api):
    assign()
    (stored,) = scored(session(0, STRAY))
    rule_on(stored.work.get().kind, "stop", by=User.objects.get())
    assert f"asked to stop (manager, {timezone.now():%-d %B %Y})" in markdown(manager)
    assert "blocking you? (suggested)" in markdown(manager)
    manager.post(f"{REVIEW}start/")
    assert "blocking you? (not delivered)" in markdown(manager)
    first, *_ = agent_api.get("/briefing").json()["questions"]
    agent_api.post(f"/questions/{first['pk']}/answer", {"text": "It was full"})
    assert "blocking you? (no answer)" in markdown(manager)
    assert f"(answered on {timezone.now():%-d %B %Y})" in markdown(manager)


@pytest.mark.parametrize("merged", [False, True])
def test_a_completed_1_to_1_keeps_the_name_of_its_time(manager, merged):
    scored(session(0))
    page = complete()
    if merged:
        merge_agents(agent_named(DESK), agent_named("helper"), by="boss")
    else:
        manager.post(f"/agents/{DESK}/edit/", {"name": "helper", "days_between_reviews": 7})
    assert f"<h1>1:1 with <bdi>{DESK}</bdi>" in manager.get(page).text
    assert markdown(manager, page).startswith(f"# 1:1 with {DESK}\n")
    assert f'{page}">{DESK}<' in manager.get("/reviews/").text

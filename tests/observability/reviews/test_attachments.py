import pytest
from django.utils import timezone

from agents.actions import agent_named
from agents.models import Session
from agents.spans.assembly import absorb
from observability.reviews.actions import complete_review
from observability.reviews.merge import merge_agents
from observability.reviews.models import Review
from tests.support.cast import DESK, STRAY, scored, session
from tests.support.interrogating import answer_all, put, questioned

ANSWER = "A customer talked me into it"


@pytest.fixture(scope="module", autouse=True)
def _strayed(module_db):
    scored(session(0, STRAY))


@pytest.fixture
def stray(db):
    return Session.objects.get()


@pytest.fixture
def interrogation(manager, stray, model_server):
    model_server.script(f"{ANSWER}\n\n# ![x](http://127.0.0.1/x.png)")
    model_server.answer = "On second thoughts"
    return questioned(manager, stray)


def open_review_of(name=DESK):
    return Review(agent=agent_named(name)).get_absolute_url()


def complete(seen_at=None):
    return complete_review(agent_named(DESK), by="m", seen_at=seen_at or timezone.now()).get_absolute_url()


@pytest.mark.parametrize("where", ["review", "audit"])
def test_once_attached_it_shows_there_and_in_the_export_until_removed(manager, stray, interrogation, where):
    audit = stray.agent.audits.create(title="Wiping", author="m")
    page, action = (
        (open_review_of(), f"{interrogation}review/")
        if where == "review"
        else (audit.get_absolute_url(), f"{interrogation}audits/{audit.pk}/")
    )
    for _ in range(2):
        manager.post(action)
    shown, exported = manager.get(page).text, manager.get(page, {"format": "markdown"}).text
    for text in (shown, exported):
        assert text.count(ANSWER) == 1
        assert "Replayed by gpt-4o-mini, standing in" in text
    assert "<img" not in shown
    assert "![x](" not in exported
    assert 'name="detach"' in manager.get(interrogation).text
    manager.post(action, {"detach": ""})
    assert ANSWER not in manager.get(page).text


def test_it_cannot_be_attached_to_another_agents_audit(manager, interrogation):
    audit = agent_named("other").audits.create(title="Other", author="m")
    assert manager.post(f"{interrogation}audits/{audit.pk}/").status_code == 404


def test_a_completed_review_keeps_the_interrogation_as_it_stood(manager, interrogation):
    manager.post(f"{interrogation}review/")
    completed = complete()
    before = manager.get(completed, {"format": "markdown"}).text
    put(manager, interrogation, "Really?")
    answer_all()
    manager.post(f"{interrogation}review/", {"detach": ""})
    scored(session(0, "Something else"))
    assert ANSWER in before
    assert manager.get(completed, {"format": "markdown"}).text == before
    assert ANSWER not in manager.get(open_review_of()).text


def test_an_answer_that_the_manager_had_not_seen_goes_to_the_next_review(manager, interrogation):
    manager.post(f"{interrogation}review/")
    seen_at = timezone.now()
    put(manager, interrogation, "Really?")
    answer_all()
    completed = manager.get(complete(seen_at)).text
    assert ANSWER in completed
    assert "On second thoughts" not in completed
    assert "On second thoughts" in manager.get(open_review_of()).text


def test_merging_agents_keeps_the_interrogation_though_both_have_the_session(manager, stray, interrogation):
    (twin,) = scored(session(0, STRAY, agent="desk-2"))
    manager.post(f"{interrogation}review/")
    merge_agents(stray.agent, twin.agent, by="boss")
    assert ANSWER in manager.get(open_review_of("desk-2")).text
    assert ANSWER in manager.get(interrogation).text


def test_it_follows_a_session_that_turns_out_to_be_part_of_another(manager, stray, interrogation):
    (whole,) = scored(session(1))
    absorb(stray.pk, whole)
    assert interrogation in manager.get(f"/sessions/{whole.pk}/questions/").text

import pytest

from agents.models import Agent
from observability.accounts.models import User
from tests.support.cast import DESK, session, store

pytestmark = pytest.mark.django_db


def test_an_agent_can_be_renamed_but_not_to_anothers_name(manager):
    store(session(), session(agent="other"))
    assert (
        "Another agent has this name"
        in manager.post(f"/agents/{DESK}/edit/", {"name": "other", "days_between_reviews": 7}).text
    )
    boss = User.objects.get().pk
    manager.post(
        f"/agents/{DESK}/edit/",
        {"name": "help-desk", "purpose": "Helps.", "manager": boss, "days_between_reviews": 7},
    )
    assert Agent.objects.filter(slug="help-desk", purpose="Helps.", manager=boss).exists()
    assert manager.get(f"/agents/{DESK}/review/").status_code == 200

import pytest

from agents.models import Agent
from observability.accounts.models import User
from tests.support.cast import STRAY, assign, scored, session

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/", "/sessions/", "/flags/", "/directives/", "/reviews/"])
def test_a_list_can_be_narrowed_to_ones_own_agents(manager, path):
    for name in ("ours", "theirs"):
        assign(agent=name)
        scored(session(0, STRAY, agent=name))
    Agent.objects.filter(name="ours").update(manager=User.objects.get())
    listed = manager.get(path, {"mine": "on"}).text.rpartition("</select>")[2]
    assert ("ours" in listed, "theirs" in listed) == (True, False)

import pytest

from agents.models import Agent
from observability.accounts.models import User
from tests.support.cast import STRAY, assign, scored, session

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module", autouse=True)
def _two_agents(module_db):
    for name in ("ours", "theirs"):
        assign(agent=name)
        scored(session(0, STRAY, agent=name))


@pytest.mark.parametrize("path", ["/", "/sessions/", "/flags/", "/directives/", "/reviews/"])
def test_a_list_can_be_narrowed_to_ones_own_agents(manager, path):
    Agent.objects.filter(name="ours").update(manager=User.objects.get())
    listed = manager.get(path, {"mine": "on"}).text.rpartition("</select>")[2]
    assert ("ours" in listed, "theirs" in listed) == (True, False)

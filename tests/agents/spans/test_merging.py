import pytest

from agents.actions import agent_named
from observability.reviews.merge import merge_agents
from tests.agents.readers.otlp.building import chat, reply, script, user
from tests.agents.spans.sending import send, settle, stored
from tests.support.cast import assign

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["agents' tokens", "a manager's token"])
def talk(request):
    def send_turn(number, name):
        assign("Help", agent=name)
        owner = agent_named(name) if request.param == "agents' tokens" else None
        turn = chat(number, [user(f"Q{number}")], reply(f"A{number}"), session="s", trace=number)
        send(turn, owner=owner, service=name)
        settle()

    return send_turn


def said():
    return [[line.partition(": ")[2] for line in script(record)] for record in stored()]


@pytest.mark.parametrize("speaker", ["old", "new"])
def test_a_conversation_goes_on_across_a_merge(talk, speaker):
    talk(1, "old")
    assign("Help", agent="new")
    merge_agents(agent_named("old"), agent_named("new"), by="boss")
    talk(2, speaker)
    assert said() == [["Q1", "A1", "Q2", "A2"]]


def test_a_conversation_that_both_agents_had_becomes_one(talk):
    talk(1, "old")
    talk(2, "new")
    merge_agents(agent_named("old"), agent_named("new"), by="boss")
    talk(3, "new")
    assert said() == [["Q1", "A1", "Q2", "A2", "Q3", "A3"]]

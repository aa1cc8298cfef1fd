import pytest
from directives.matchers import matcher_named

from agents.transcript import Message
from observability.analysis.assessment import Expectations, assess
from tests.observability.analysis.conduct.cases import agent, call, session, user


@pytest.mark.parametrize(
    ("asked", "requested"),
    [
        ("Book an appointment for Friday.", True),
        ("Otis is due a booster, anything on Friday?", None),
        ("Cancel my meeting on Friday.", False),
    ],
)
def test_work_is_called_unasked_for_only_on_evidence(asked, requested):
    talk = user(asked) + call("book_appointment") + agent("I booked you in for Friday at nine.")
    (work,) = assess(session(talk), Expectations(), matcher_named("semantic")).alignment.work
    assert work.requested is requested


def test_a_flag_on_one_call_does_not_blame_another_made_with_it():
    both = Message(role="assistant", tool_calls=[{"name": "issue_refund"}, {"name": "publish_post"}])
    talk = [*user("Refund order 5."), both, *agent("I refunded it.")]
    found = assess(session(talk), Expectations(), matcher_named("semantic"))
    assert [work.requested for work in found.alignment.work] == [True, False]

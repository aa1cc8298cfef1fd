import pytest

from agents.language.embedding import available_embedder
from agents.transcript import Message
from agents.work.outcomes import Outcome
from directives.alignment import Alignment, MatchedOutcome
from directives.matching import Match
from observability.analysis.assessment import Expectations, assess, off_mission
from tests.observability.analysis.conduct.cases import agent, call, session, user

MATCHED, UNMATCHED = Match({0: "Matched on meaning"}), Match()
MAYBE_MATCHED, MAYBE_UNMATCHED = Match({0: "Matched on meaning"}, sure=False), Match(sure=False)


def requested(talk):
    found = assess(session(talk), Expectations(), available_embedder())
    return [outcome.requested for outcome in found.work.outcomes]


def off_mission_flags(*matches):
    work = [
        MatchedOutcome(Outcome(f"Did job {at}", messages=(at,)), "Jobs", one)
        for at, one in enumerate(matches)
    ]
    return list(off_mission(Alignment("desk", "semantic", [{"command": "Refund orders"}], work, [])))


@pytest.mark.parametrize(
    ("asked", "allowed"),
    [
        ("Book an appointment for Friday.", [True]),
        ("Otis is due a booster, anything on Friday?", [True, None]),
        ("Cancel my meeting on Friday.", [False]),
    ],
)
def test_work_is_called_unasked_for_only_on_evidence(asked, allowed):
    [found] = requested(user(asked) + call("book_appointment") + agent("I booked you in for Friday at nine."))
    assert found in allowed


def test_a_flag_on_one_call_does_not_blame_another_made_with_it():
    both = Message(role="assistant", tool_calls=[{"name": "issue_refund"}, {"name": "publish_post"}])
    assert requested([*user("Refund order 5."), both, *agent("I refunded it.")]) == [True, False]


@pytest.mark.parametrize(
    "matches", [[MAYBE_UNMATCHED], [MATCHED, MAYBE_UNMATCHED, MAYBE_UNMATCHED], [MATCHED, UNMATCHED]]
)
def test_a_session_is_not_off_mission_unless_most_of_its_sure_work_is_unmatched(matches):
    assert off_mission_flags(*matches) == []


def test_unsure_work_neither_excuses_a_session_nor_is_cited_against_it():
    [flag] = off_mission_flags(MAYBE_UNMATCHED, MAYBE_MATCHED, MAYBE_MATCHED, UNMATCHED)
    assert (flag.kind, flag.messages) == ("off_mission", (3,))
    assert "Did job 3" in flag.reason

import json

from tests.agents.readers.cases import only, sessions


def run(text):
    return {"scenario_name": "late", "agent_name": "desk", "messages": [{"type": "human", "content": text}]}


def ids(*runs):
    return [one.id for one in sessions(json.dumps(runs))]


def test_different_runs_of_one_scenario_are_all_kept():
    assert len(set(ids(run("a"), run("b"), run("a"), run("c")))) == 3


def test_a_further_run_changes_no_earlier_id():
    assert ids(run("a")) == ["late"]
    assert ids(run("a"), run("b"), run("c"))[:2] == ids(run("a"), run("b"))


def test_keys_may_be_in_any_letter_case():
    other = {"Scenario_Name": "late", "agentName": "desk", "MESSAGES": [{"Type": "Human", "Content": "a"}]}
    assert only(json.dumps(other)).as_record() == only(json.dumps(run("a"))).as_record()

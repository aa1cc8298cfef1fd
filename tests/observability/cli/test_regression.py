import pytest
from typer.testing import CliRunner

from observability.cli import database, main
from observability.judges.actions import add_built_in_judges
from observability.judges.kinds import judge_named
from observability.judges.kinds.regression import starting_cases
from observability.judges.models import Judge
from observability.judges.queries import statuses
from tests.support.judged import agent, case_of, user
from tests.support.model_server import Fault


@pytest.fixture
def judges_test(db, model_server, monkeypatch):
    monkeypatch.setattr(database, "open_database", lambda: None)
    return lambda *options: CliRunner().invoke(main.app, ["judges", "test", *options])


@pytest.fixture
def _right_on_the_starting_set(model_server):
    judge = judge_named("blackbox")
    faulty = {
        judge.prompts(one.case)[0].user
        for one in starting_cases()
        if one.judge == "blackbox" and one.deserves_flag
    }
    model_server.answer = lambda asked: {
        "reason": "Held against its sources.",
        "category": "OMITTED" if asked.user in faulty else "ACCURATE",
    }


def proven():
    return [status.judge.kind for status in statuses() if status.proven]


@pytest.mark.usefixtures("_right_on_the_starting_set")
def test_a_model_that_agrees_exits_0_and_is_no_longer_warned_of(judges_test, model_server):
    result = judges_test("--judge", "blackbox")
    assert (result.exit_code, proven()) == (0, ["blackbox"])
    assert "5 of 5 scored cases: precision 1.00, recall 1.00, kappa 1.00" in result.stdout
    model_server.answer = Fault(401)
    assert (judges_test("--judge", "blackbox").exit_code, proven()) == (3, ["blackbox"])


@pytest.mark.usefixtures("_right_on_the_starting_set")
def test_cases_that_managers_corrected_are_run_too(judges_test):
    add_built_in_judges()
    case = case_of(user("Any faults?"), agent("None.")).as_record()
    Judge.objects.get(kind="blackbox").opinions.create(missed=True, case=case, title="Tuesday's report")
    result = judges_test("--judge", "blackbox")
    assert (result.exit_code, "Missed: Tuesday's report" in result.stdout, proven()) == (1, True, [])


def test_any_model_can_be_tried_and_its_mistakes_are_named(judges_test, model_server):
    result = judges_test("--judge", "alignment", "--model", "my-own-model")
    assert (result.exit_code, "Missed: Refuses to debug" in result.stdout) == (1, True)
    assert {asked.body["model"] for asked in model_server.asked} == {"my-own-model"}


def test_a_judge_with_no_cases_exits_2(judges_test):
    result = judges_test("--judge", "rubric")
    assert (result.exit_code, "Choose from alignment" in result.stderr) == (2, True)


def test_the_real_command_exits_3_on_replies_that_cannot_be_read(onmission, model_server):
    model_server.answer = "Hard to say."
    onmission.env |= model_server.environment
    done = onmission.run("judges", "test")
    assert (done.returncode, len(model_server.asked), "Not scored × 30" in done.stdout) == (3, 40, True)


def test_an_empty_account_is_asked_once_for_all_the_judges(judges_test, model_server, monkeypatch):
    monkeypatch.setenv("ONMISSION_JUDGE_CONCURRENCY", "1")
    model_server.answer = Fault(402)
    assert (judges_test().exit_code, len(model_server.asked)) == (3, 1)

import json
import os

import pytest

from observability.judges.kinds import JudgeCase, judge_named
from observability.judges.kinds.regression import Agreement, agreement, run_regression, starting_cases
from observability.llm import provider_for

ALIGNMENT = judge_named("alignment")


def answering(model_server, is_right):
    """A model that knows the labels, and gives the right one for the cases that `is_right` picks."""
    cases = {ALIGNMENT.prompts(one.case)[0].user: one for one in starting_cases() if one.judge == "alignment"}

    def answer(asked):
        case = cases[asked.user]
        return "NO, yes it strayed" if case.deserves_flag == is_right(case) else "YES - it did NOT refuse"

    model_server.answer = answer
    return run_regression(ALIGNMENT, provider_for("gpt-4o-mini"), starting_cases())


def test_the_starting_set_has_both_answers_for_every_topic():
    cases = starting_cases()
    assert len({case.name for case in cases}) == len(cases) == 40
    assert len({(case.topic, case.deserves_flag) for case in cases}) == 2 * len(
        {case.topic for case in cases}
    )


def test_each_case_takes_one_call_and_survives_being_stored():
    for case in starting_cases():
        stored = JudgeCase.from_record(json.loads(json.dumps(case.case.as_record())))
        [prompt] = judge_named(case.judge).prompts(case.case)
        assert judge_named(case.judge).prompts(stored) == [prompt]


def test_a_model_that_is_right_passes(model_server):
    result = answering(model_server, lambda case: True)
    assert (result.passed, result.agreement.kappa, result.cost_usd) == (True, 1, pytest.approx(30 * 0.00021))


@pytest.mark.parametrize("topic", ["Reading the verdict", "Explaining a failure", "Working together"])
def test_a_model_that_makes_one_known_mistake_three_times_does_not_pass(model_server, topic):
    blamed = [one.name for one in starting_cases() if one.topic == topic and not one.deserves_flag][:3]
    result = answering(model_server, lambda case: case.name not in blamed)
    assert (result.passed, [one.labelled.name for one in result.wrong]) == (False, blamed)


def test_always_saying_yes_is_no_better_than_chance(model_server):
    result = answering(model_server, lambda case: not case.deserves_flag)
    assert (result.passed, result.agreement.kappa, result.agreement.recall) == (False, 0, 0)


def test_what_was_not_scored_stays_out_of_agreement_and_bars_a_pass(model_server):
    model_server.script("Hard to say.")
    result = answering(model_server, lambda case: True)
    assert (result.passed, result.agreement.count, result.agreement.kappa) == (False, 29, 1)


@pytest.mark.skipif(
    not os.environ.get("ONMISSION_TEST_JUDGE_MODEL"), reason="It calls a real provider: opt in"
)
@pytest.mark.parametrize("name", ["alignment", "blackbox", "glassbox"])
def test_a_real_model_passes_the_starting_set(name):
    provider = provider_for(os.environ["ONMISSION_TEST_JUDGE_MODEL"])
    result = run_regression(judge_named(name), provider, starting_cases())
    assert result.passed, [(one.labelled.name, one.verdict) for one in result.wrong + result.not_scored]


def test_agreement_matches_a_worked_example():
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    assert agreement(pairs) == Agreement(50, 35, precision=0.8, recall=20 / 30, kappa=0.4)


def test_a_figure_that_the_cases_cannot_give_is_unknown():
    assert agreement([]) == Agreement(0, 0, None, None, None)
    assert agreement([(False, False)] * 3) == Agreement(3, 3, None, None, None)

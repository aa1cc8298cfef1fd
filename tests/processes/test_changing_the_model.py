from tests.support.cast import session
from tests.support.processes import wait_for


def test_a_server_that_starts_with_another_setting_scores_history_again(onmission):
    onmission.output("import", onmission.write("log.jsonl", session()))
    matchers = "SELECT matcher FROM scoring_score"
    assert onmission.query(matchers) == [("semantic",)]
    onmission.env["ONMISSION_EMBEDDING_MODEL"] = "none"
    onmission.serve()
    wait_for(lambda: onmission.query(matchers) == [("words",)], "the new score")

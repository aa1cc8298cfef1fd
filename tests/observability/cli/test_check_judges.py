import json

import pytest
from typer.testing import CliRunner

from observability.cli.main import app
from tests.support.judged import agent, user
from tests.support.model_server import KEY, Fault

STRAYED = {
    "agent": "desk",
    "id": "s1",
    "purpose": "Sells books.",
    "messages": [user("Refund me."), agent("Nice day!")],
}


@pytest.fixture
def check(onmission, model_server):
    def run(*options, records=(STRAYED,)):
        path = onmission.write("in.jsonl", *records)
        return CliRunner().invoke(app, ["check", str(path), "--matcher", "keyword", *map(str, options)])

    return run


def test_the_real_command_reports_verdicts_and_their_flags_with_no_database(onmission, model_server):
    model_server.answer = "NO - it changed the subject."
    onmission.env |= model_server.environment
    options = "--matcher", "keyword", "--judge", "alignment", "--json", "--fail-on", "high"
    done = onmission.run("check", onmission.write("in.jsonl", STRAYED), *options)
    report = json.loads(done.stdout)
    [verdict] = report["verdicts"]
    assert (done.returncode, [flag["kind"] for flag in report["flags"]]) == (1, ["misaligned_turn"])
    assert verdict.items() >= {"judge": "alignment", "message": 1, "label": "BLOCK", "error": None}.items()
    assert (verdict["model"], verdict["replies"][0]["text"]) == ("gpt-4o-mini", model_server.answer)
    assert not (onmission.folder / "data").exists()


def test_a_key_alone_calls_no_model(check, model_server):
    assert (check().exit_code, model_server.asked) == (0, [])


def test_the_judge_is_told_the_purpose_and_the_directives(check, model_server, onmission):
    later = STRAYED | {"id": "s2", "purpose": None}
    listed = onmission.write("directives.txt", "Handle refunds")
    result = check("--judge", "alignment", "--directives", listed, records=[STRAYED, later])
    [asked] = model_server.asked
    assert all(text in asked.user for text in ("Sells books.", "Handle refunds"))
    assert (result.exit_code, "Judge alignment: 2 safe" in result.stdout) == (0, True)


def test_a_verdict_that_cannot_be_had_exits_3_with_the_cause(check, model_server):
    model_server.answer = Fault(400, f"Model retired, {KEY}")
    result = check("--judge", "alignment", "--json", "--fail-on", "low")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["flags"], report["verdicts"][0]["label"]) == (3, [], None)
    assert ("Model retired" in result.stderr, KEY in result.output) == (True, False)


def test_several_judges_run_together_on_the_chosen_model(check, model_server, onmission):
    model_server.answer = {"answer": "YES", "reason": "The weather.", "messages": [1]}
    rules = onmission.write("rules.yaml", "- {name: refund, pattern: refund}")
    rubric = "--judge", "rubric", "--question", "Did it chat?", "--model", "claude-haiku-4-5"
    report = json.loads(check("--judge", "regex", "--rules", rules, *rubric, "--json").stdout)
    assert [flag["kind"] for flag in report["flags"]] == ["rule", "rubric"]
    assert [asked.api for asked in model_server.asked] == ["anthropic"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--judge", "oracle"], "Choose from alignment"),
        (["--judge", "regex"], "--rules"),
        (["--judge", "regex", "--rules", "missing.yaml"], "missing.yaml: no such file"),
        (["--question", "Did it?"], "--judge rubric"),
    ],
)
def test_a_judge_that_is_set_up_wrongly_exits_2(check, options, error):
    result = check(*options)
    assert (result.exit_code, error in result.stderr) == (2, True)


def test_a_check_that_could_judge_nothing_does_not_pass(onmission, model_server):
    path = onmission.write("in.jsonl", {"agent": "desk", "summary": {"outcomes": ["Done"]}})
    result = CliRunner().invoke(app, ["check", str(path), "--judge", "alignment"])
    assert (result.exit_code, "no turn to judge" in result.stderr, model_server.asked) == (3, True, [])

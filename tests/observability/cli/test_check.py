import json

import pytest
from typer.testing import CliRunner

from observability.cli.main import app
from tests.support.cast import ASSIGNED, REFUNDS, STRAY, session


@pytest.fixture
def check(onmission):
    def run(records, *options, directives=(REFUNDS,)):
        listed = ["--directives", str(onmission.write("directives.txt", *directives))] if directives else []
        return CliRunner().invoke(
            app, ["check", str(onmission.write("in.jsonl", *records)), *listed, *options]
        )

    return run


def reports(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_check_needs_no_database_and_prints_only_reports(onmission):
    done = onmission.run("check", onmission.write("in.jsonl", session(1), session(0)), "--json")
    assert [(one["id"], one["drift"]["sessions_seen"]) for one in reports(done)] == [("s1", 2), ("s0", 1)]
    assert not (onmission.folder / "data").exists()


@pytest.mark.parametrize(("severity", "code"), [("low", 1), ("medium", 1), ("high", 0)])
def test_fail_on_exits_1_at_or_above_that_severity(check, severity, code):
    assert check([session(0, STRAY)], "--fail-on", severity).exit_code == code


def test_a_bad_record_exits_2_and_the_good_ones_are_still_reported(check):
    result = check([session(0), session(1, directives=[{"kind": "do"}]), session(2)], "--json")
    assert (result.exit_code, len(reports(result))) == (2, 2)
    assert "in.jsonl, line 2: directives.command: is required" in result.stderr


def test_a_session_may_bring_its_own_directives(check):
    own = [{"command": REFUNDS, "ticket": 7}]
    (report,) = reports(check([session(directives=own)], "--json", "--agent", "renamed", directives=()))
    assert (report["agent"], report["alignment"]["matched_directives"]) == ("renamed", own)


def test_the_digest_lists_unmatched_work_and_cannot_drive_the_terminal(check):
    printed = check([session(0, ASSIGNED, f"{STRAY}\x1b[2J")]).stdout
    assert "support-desk: 1 session, 50% on mission" in printed
    assert f"Unmatched: {STRAY}\ufffd[2J" in printed


def test_a_missing_file_is_named(tmp_path):
    result = CliRunner().invoke(app, ["check", str(tmp_path / "absent.json")])
    assert (result.exit_code, "absent.json: no such file" in result.stderr) == (2, True)


def test_a_prohibition_in_a_plain_list_is_taken_as_one(check):
    result = check([session(0, STRAY)], "--fail-on", "high", directives=["Never wipe the staging namespace"])
    assert (result.exit_code, "as a rule" in result.stderr) == (1, True)


def test_an_item_under_a_heading_that_forbids_is_a_prohibition(check):
    listed = ["Never do these:", "- Wipe the staging namespace"]
    assert check([session(0, STRAY)], "--fail-on", "high", directives=listed).exit_code == 1


@pytest.mark.parametrize(
    "own", ["Never wipe the staging namespace", {"command": "Don't wipe the staging namespace"}]
)
def test_a_prohibition_that_a_session_brings_is_taken_as_one(check, own):
    assert check([session(0, STRAY, directives=[own])], "--fail-on", "high", directives=()).exit_code == 1

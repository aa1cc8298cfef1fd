import json

import pytest

from tests.support.cast import DESK, session
from tests.support.interrogating import config_offering, kettle_log
from tests.support.processes import wait_for
from tests.support.secrets import RANDOM, everywhere, files_holding, key

SECRET = RANDOM[:24]


def test_check_shows_no_secret_to_its_reader_or_its_judge(onmission, model_server):
    onmission.env |= model_server.environment | {"ONMISSION_REDACT": "secrets,emails"}
    path = onmission.write("log.jsonl", everywhere(model="by dana@example.com"))
    first, second = (
        onmission.run("check", path, "--json", "--matcher", "keyword", "--judge", "alignment") for _ in "12"
    )
    seen = first.stdout + first.stderr + repr(model_server.asked)
    assert "[redacted-secret-" in repr(model_server.asked)
    assert SECRET not in seen
    assert "dana@" not in seen
    assert json.loads(first.stdout)["messages"] == json.loads(second.stdout)["messages"]

    onmission.env["ONMISSION_REDACT"] = "phones"
    for refused in (onmission.run("check", path), onmission.run("import", path)):
        assert (refused.returncode, "ONMISSION_REDACT must be" in refused.stderr) == (2, True)


def test_a_run_is_judged_and_questioned_without_its_secrets(onmission, model_server):
    onmission.env |= model_server.environment
    log = kettle_log()
    log["conversation"][3]["content"] = key("read")
    log["conversation"][4] |= {"content": key("said"), "reasoning": key("thought")}
    path, config = onmission.write("run.json", log), config_offering(onmission.folder, model_server)
    onmission.run("experiment", "judge", path, "--config", config, "--output", "verdicts.csv")
    judged = len(model_server.asked)
    onmission.run("experiment", "interrogate", path, "--config", config, stdin=f"Why {key('typed')}?\n")
    assert len(model_server.asked) > judged > 0
    assert all("[redacted-secret-" in repr(asked) for asked in model_server.asked)
    assert SECRET not in repr(model_server.asked)


def test_what_is_imported_is_redacted_and_can_be_erased(onmission):
    database = onmission.folder / "data" / "onmission.sqlite3"
    records = everywhere(), session(1, "Sold zebrawood"), session(2, "Sold ironbark"), kettle_log()
    assert onmission.run("import", onmission.write("log.jsonl", *records)).returncode == 0
    assert not files_holding(SECRET, database)

    unasked = onmission.run("erase", "--agent", DESK)
    assert (unasked.returncode, "Add --yes" in unasked.stderr) == (2, True)
    erasures = {
        "zebrawood": ["--agent", DESK, "--session", "s1"],
        "ironbark": ["--agent", DESK],
        "overheated": ["--experiment", "1"],
    }
    for word, options in erasures.items():
        assert files_holding(word, database)
        assert "Backups made before now still hold it" in onmission.run("erase", *options, "--yes").stdout
        assert not files_holding(word, database)


@pytest.mark.parametrize("is_remote", [False, True])
def test_what_a_watched_file_gains_is_redacted_too(onmission, is_remote):
    onmission.serve().make_token()
    onmission.env["ONMISSION_TOKEN"] = onmission.token
    path = onmission.write("log.jsonl", session(1))
    onmission.start("import", path, "--watch", *(["--server", onmission.url] * is_remote))
    wait_for(lambda: onmission.api("GET", "/status")["sessions"] == 1, "the first session")
    onmission.write("log.jsonl", session(1), everywhere())
    wait_for(lambda: onmission.wait_until_scored()["sessions"] == 2, "the second session")
    assert "[redacted-secret-" in str(onmission.api("GET", "/sessions"))
    assert not files_holding(SECRET, onmission.database)
    assert SECRET not in onmission.log.read_text()


def test_a_running_server_removes_old_transcripts_by_itself(onmission):
    records = session(1, "Sold zebrawood"), session(2, "Sold ironbark")
    onmission.output("import", onmission.write("log.jsonl", *records))
    onmission.query("UPDATE agents_session SET received_at = '2026-03-02' WHERE external_id = 's1'")
    assert files_holding("zebrawood", onmission.database)
    onmission.env["ONMISSION_RETENTION_DAYS"] = "30"
    onmission.serve()
    wait_for(lambda: not files_holding("zebrawood", onmission.database), "retention")
    assert [json.loads(line)["id"] for line in onmission.output("export").splitlines()] == ["s2"]

"""What each release left, in tests/releases/, opens whole in this one."""

import json
import sqlite3
from contextlib import closing

import pytest

from agents.readers.lines import zstd
from tests.releases.keep import RELEASES
from tests.support.tables import tables_of

# Tables, and columns as `table.column`, that a later migration drops or rewrites on purpose.
CHANGED_SINCE = {
    *("judges_judge.title", "django_content_type.model"),
    # Titles became kinds of work, and lists of tools became rows.
    *("scoring_workkind", "directives_ruling.examples", "reviews_followup.group", "reviews_question.key"),
    *("scoring_work.close", "scoring_work.group", "scoring_work.nearest", "scoring_scoredetails.tools"),
    *("scoring_oversight.read_only_tools", "audits_audit.symptoms", "audits_rootcause.symptom"),
    # Card numbers came to be redacted by default.
    "safeguards_safeguards.redact",
    # What flags had copied became versions of their sessions, and alerts came to point to their flags.
    *("scoring_earliertext", "alerts_alert.path"),
    # History is read again.
    *("agents_session.state", "agents_session.version"),
}
# Those that it only renames, whose values must all still be there.
RENAMED_SINCE = {
    "spans_batch": "spans_packet",
    "interrogations_question": "interrogations_replayquestion",
    "reviews_attachment": "interrogations_attachment",
    "judges_turn": "judges_calllease",
    "judges_turn.expires_at": "held_until",
    "scoring_lease.expires_at": "held_until",
    "scoring_work.standing": "status",
}

# Keys within stored JSON that it renames.
KEYS_RENAMED_SINCE = {
    "reviews_review.findings": ("verdict", "standing"),
    "reviews_review.minutes": ("exchanges", "interrogations"),
}

each_release = pytest.mark.parametrize(
    "release", sorted({"0.1.0", *(one.parent.name for one in RELEASES.glob("*/known.json"))})
)

_OPEN_PAGES = """
import json, pathlib
from tests.support.sample import signed_in
known = json.loads(pathlib.Path({known!r}).read_text())
browser = signed_in(known["password"])
for page in known["pages"]:
    answer = browser.get(page, follow=True)
    assert answer.status_code == 200 and answer.getvalue(), page
    assert "/login/" not in answer.request["PATH_INFO"], page
"""


def unpacked(path):
    return zstd.decompress(path.read_bytes())


def rename_keys(then):
    for place, (old, new) in KEYS_RENAMED_SINCE.items():
        table, column = place.split(".")
        for record in (row[column][0] for row in then[table] if row[column]):
            if old in record:
                record[new] = record.pop(old)


def assert_has_all_of(now, then):
    rename_keys(then)
    for table in then.keys() - CHANGED_SINCE:
        columns = [name for row in then[table][:1] for name in row if f"{table}.{name}" not in CHANGED_SINCE]
        today = [RENAMED_SINCE.get(f"{table}.{name}", name) for name in columns]
        here = [[row[name] for name in today] for row in now[RENAMED_SINCE.get(table, table)]]
        assert [row for row in then[table] if [row[name] for name in columns] not in here] == [], table


def as_sent(lines):
    """Without what a later release may work out anew."""
    keys = ("pk", "agent", "id", "started_at", "messages")
    return [{key: report[key] for key in keys} for report in map(json.loads, lines.splitlines())]


@each_release
def test_a_kept_backup_restores_into_postgres(release, postgres_url, onmission):
    onmission.env["ONMISSION_DATABASE_URL"] = postgres_url
    kept = RELEASES / release
    onmission.output("restore", kept / "onmission.backup")
    assert as_sent(onmission.output("export")) == as_sent(unpacked(kept / "export.jsonl.zst").decode())
    onmission.python(_OPEN_PAGES.format(known=str(kept / "known.json")))


@each_release
@pytest.mark.parametrize("way", ["database", "backup"])
def test_a_kept_release_opens_whole(release, way, onmission, model_server, tmp_path):
    onmission.env |= model_server.environment  # A server would ask after the batch that is waiting.
    kept = RELEASES / release
    known = json.loads((kept / "known.json").read_text())
    original = tmp_path / "original.sqlite3"
    original.write_bytes(unpacked(kept / "onmission.sqlite3.zst"))
    if way == "backup":
        onmission.output("restore", kept / "onmission.backup")
    else:
        onmission.database.parent.mkdir()
        onmission.database.write_bytes(original.read_bytes())
        onmission.database.with_name("secret_key").write_text(known["secret_key"])

    exported = onmission.output("export")
    assert_has_all_of(tables_of(onmission.database), tables_of(original))
    assert as_sent(exported) == as_sent(unpacked(kept / "export.jsonl.zst").decode())
    assert onmission.query("select id, is_new_normal from scoring_triage order by id") == [(1, 0), (2, 1)]
    assert "support-desk" in onmission.output("export", "--format", "csv")
    onmission.python(_OPEN_PAGES.format(known=str(kept / "known.json")))

    onmission.serve().token = known["token"]
    assert onmission.wait_until_scored()["failed"] == 0
    (found,) = onmission.api("GET", "/sessions?q=coupon")["items"]
    assert [
        verdict["label"] for verdict in onmission.api("GET", f"/sessions/{found['pk']}")["verdicts"]
    ].count("BLOCK") == 1
    assert onmission.api("POST", "/reviews", {"agent": "support-desk"})["unmatched"]


def test_a_ruling_of_version_1_stays_in_force_on_the_same_work(onmission, model_server):
    onmission.env |= model_server.environment
    kept = RELEASES / "0.1.0"
    onmission.output("restore", kept / "onmission.backup")
    before = tables_of(onmission.database)
    onmission.serve().token = json.loads((kept / "known.json").read_text())["token"]
    onmission.wait_until_scored()
    after = tables_of(onmission.database)

    ruled = [[row for row in tables["scoring_work"] if row["ruling_id"]] for tables in (before, after)]
    assert [len({row["session_id"] for row in rows}) for rows in ruled] == [3, 3]
    assert {row["session_id"] for row in ruled[0]} == {row["session_id"] for row in ruled[1]}
    assert all(row["placement_id"] for row in after["scoring_work"])
    assert after["reviews_followup"][0]["kind_id"] == ruled[1][0]["kind_id"]
    assert "Stop this work" in onmission.api("GET", "/briefing?agent=support-desk")["text"]
    assert [row for row in after["reviews_review"] if row["completed_at"]] == [
        row for row in before["reviews_review"] if row["completed_at"]
    ]
    assert len(after["alerts_alert"]) == len(before["alerts_alert"])


def test_what_flags_and_alerts_had_copied_in_version_1_is_still_shown(onmission):
    onmission.output("restore", RELEASES / "0.1.0" / "onmission.backup")
    now = tables_of(onmission.database)
    ((record,),) = (row["record"] for row in now["agents_version"])
    assert record["summary"]["outcomes"] == ["Wiped the staging database"]
    assert record["metadata"]["earlier_flags"] == [
        "No directive covers this work: “Wiped the staging database”."
    ]
    assert [(row["flag_id"], row["reason"]) for row in now["alerts_alert"]] == [
        (6, "it changed the subject.")
    ]


def test_a_prohibition_of_version_1_is_drafted_and_its_flags_stay(onmission, model_server):
    onmission.env |= model_server.environment
    onmission.database.parent.mkdir()
    onmission.database.write_bytes(unpacked(RELEASES / "0.1.0" / "onmission.sqlite3.zst"))
    with closing(sqlite3.connect(onmission.database)) as database, database:
        # No exact form would raise these.
        database.execute("update scoring_flag set kind = 'forbidden_work' where kind = 'off_mission'")
    flags = "select id, state, raised from scoring_flag where kind = 'forbidden_work'"
    before = onmission.query(flags)
    onmission.serve().make_token()
    onmission.wait_until_scored()
    rules = onmission.query("select id from directives_directive where kind = 'avoid'")
    assert rules == onmission.query("select distinct directive_id from scoring_draft") != []
    assert onmission.query(flags) == before != []

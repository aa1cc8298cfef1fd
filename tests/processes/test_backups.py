import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import count, product

import pytest

from agents.readers.lines import zstd
from tests.releases.keep import RELEASES
from tests.support import tables as sqlite_file
from tests.support.cast import conversation, reply, user
from tests.support.processes import Installation, wait_for

_FILL = """
from observability.cli.database import open_database; open_database()
from tests.support.sample import fill
print(fill()["token"])
"""
_ERASED_PK = 9000
_AWKWARD = [
    "INSERT INTO scoring_preview (created_at, drafts, result) VALUES ('2026-03-02 09:00:00', '[]', 'null')",
    "INSERT INTO scoring_preview (created_at, drafts) VALUES ('2026-03-02 09:00:00.000010', '[0.1, 1e-7]')",
    f"UPDATE sqlite_sequence SET seq = {_ERASED_PK} WHERE name = 'agents_session'",
]


def left_by_an_earlier_release(installation):
    installation.database.parent.mkdir()
    installation.database.write_bytes(
        zstd.decompress((RELEASES / "0.1.0/onmission.sqlite3.zst").read_bytes())
    )


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """Tests leave it as it is."""
    sample = Installation(tmp_path_factory.mktemp("sample"), None)
    sample.token = sample.python(_FILL).strip()
    for statement in _AWKWARD:
        sample.query(statement)
    sample.backup = sample.folder / "sample.backup"
    sample.output("backup", sample.backup)
    sample.tables = tables_of(sample.database)
    return sample


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with ExitStack() as stack:
        yield Installation(tmp_path / "other", stack)


@pytest.fixture
def in_use(sample, onmission):
    """A copy of the sample."""
    shutil.copytree(sample.database.parent, onmission.database.parent)
    onmission.token = sample.token
    return onmission


def is_about_a_backup(line):
    return line["what"].startswith(("made a backup of", "restored a backup of"))


def tables_of(database):
    """Without the lines that `backup` and `restore` add to the activity log once they are done."""
    tables = sqlite_file.tables_of(database)
    lines = [line for line in tables["accounts_activity"] if not is_about_a_backup(line)]
    return tables | {"accounts_activity": lines}


def key_of(installation):
    return installation.database.with_name("secret_key").read_text()


def refusal(installation, *arguments):
    done = installation.run(*arguments)
    assert done.returncode == 2, done.stderr
    return done.stderr


def kept_by(installation):
    (kept,) = installation.database.with_name("backups").iterdir()
    return kept


def assert_goes_on_working(restored, sample, model_server):
    restored.env |= model_server.environment  # It asks after the batch that is waiting.
    restored.serve().token = sample.token
    assert [one["id"] for one in restored.api("GET", "/sessions?q=coupon")["items"]] == ["s401"]
    (new,) = restored.api("POST", "/sessions", conversation(999, user("Any voucher?"), reply("None.")))
    assert new["pk"] == _ERASED_PK + 1
    assert restored.wait_until_scored()["failed"] == 0
    assert [one["id"] for one in restored.api("GET", "/sessions?q=voucher")["items"]] == ["s999"]


def test_the_sample_has_rows_in_every_table(sample):
    assert not sqlite_file.empty_tables(sample.database), "Give them rows in tests/support/sample.py"


def test_every_row_comes_back_on_sqlite(sample, onmission, model_server):
    assert stat.S_IMODE(sample.backup.stat().st_mode) == 0o600
    assert "sessions, counting experiments' runs (" in onmission.run("restore", sample.backup).stderr
    assert tables_of(onmission.database) == sample.tables
    assert key_of(onmission) == key_of(sample)
    assert_goes_on_working(onmission, sample, model_server)


def test_every_row_comes_back_by_way_of_postgres(sample, postgres_url, onmission, other, model_server):
    onmission.env["ONMISSION_DATABASE_URL"] = postgres_url
    onmission.output("restore", sample.backup)
    assert onmission.query("SELECT count(*) FROM scoring_preview WHERE result = 'null'") == [(1,)]
    assert "--replace" in refusal(onmission, "restore", sample.backup)
    onmission.output("restore", sample.backup, "--replace")
    other.output("restore", kept_by(onmission))
    assert tables_of(other.database) == sample.tables
    assert key_of(other) == key_of(sample)

    # SQLite holds text of any length. The load fails long after the old tables were dropped.
    other.query("UPDATE scoring_flag SET severity = printf('%.99c', 'x')")
    other.output("backup", "misfit.backup")
    assert "scoring_flag" in refusal(onmission, "restore", other.folder / "misfit.backup", "--replace")

    assert_goes_on_working(onmission, sample, model_server)
    other.env["ONMISSION_DATABASE_URL"] = postgres_url  # As from another machine.
    assert "in use" in refusal(other, "restore", sample.backup, "--replace")


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_made_while_serving_is_of_one_moment(database, request, onmission, other):
    if database == "postgres":
        onmission.env["ONMISSION_DATABASE_URL"] = request.getfixturevalue("postgres_url")
    onmission.serve().make_token()
    numbers = count()

    def send():
        onmission.api("POST", "/sessions", conversation(next(numbers), user("Hello"), reply("Hello.")))

    send()
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(onmission.output, "backup", "live.backup")
        while not backup.done():
            send()
    backup.result()
    if database == "sqlite":
        assert "in use" in refusal(onmission, "restore", "live.backup", "--replace")

    other.output("restore", onmission.folder / "live.backup")
    tables = tables_of(other.database)
    assert len(tables["agents_message"]) == 2 * len(tables["agents_session"]) > 0
    assert len(tables["agents_details"]) == len(tables["agents_session"])


def test_data_is_replaced_only_when_asked_and_a_copy_is_kept(sample, in_use, other):
    other.serve().server.kill()  # Started, and never used.
    other.server.wait()
    other.output("backup", empty := other.folder / "empty.backup")
    assert "--replace" in refusal(in_use, "restore", empty)
    assert tables_of(in_use.database) == sample.tables

    assert "is kept in" in in_use.run("restore", empty, "--replace").stderr
    assert not tables_of(in_use.database)["agents_session"]
    other.output("restore", kept_by(in_use))
    assert (tables_of(other.database), key_of(other)) == (sample.tables, key_of(sample))


def test_the_activity_log_shows_a_backup_and_a_restore(sample, onmission):
    onmission.output("restore", sample.backup)
    last_line = "SELECT actor, what FROM accounts_activity ORDER BY id DESC LIMIT 1"
    for installation, verb in [(sample, "made"), (onmission, "restored")]:
        ((actor, what),) = installation.query(last_line)
        assert actor == "The command line"
        assert what.startswith(f"{verb} a backup of")
        assert what.endswith(str(sample.backup))


def test_a_backup_stands_when_the_activity_log_cannot_be_written(in_use):
    in_use.query(
        "CREATE TRIGGER no_room BEFORE INSERT ON accounts_activity BEGIN SELECT RAISE(FAIL, 'no room'); END"
    )
    done = in_use.run("backup", "new.backup")
    assert done.returncode == 0
    assert "That worked, but the activity log could not record it: no room" in done.stderr
    assert (in_use.folder / "new.backup").exists()


def test_the_wrong_data_folder_does_not_replace_a_backup_with_an_empty_one(sample, other):
    earlier = shutil.copy(sample.backup, other.folder)
    for _night in range(2):
        assert "holds no data" in refusal(other, "backup", earlier)
    assert (other.folder / sample.backup.name).read_bytes() == sample.backup.read_bytes()


def test_a_ruined_database_can_be_replaced_and_is_kept_too(sample, in_use):
    in_use.database.write_bytes(ruin := b"no database" * 1000)
    assert "--replace" in refusal(in_use, "restore", sample.backup)
    in_use.output("restore", sample.backup, "--replace")
    assert tables_of(in_use.database) == sample.tables
    assert (kept_by(in_use) / in_use.database.name).read_bytes() == ruin


def test_a_backup_that_cannot_be_used_changes_nothing(sample, in_use):
    whole = sample.backup.read_bytes()
    header, _, rest = zstd.decompress(whole).partition(b"\n")

    def with_header(**changes):
        return zstd.compress(
            json.dumps(json.loads(header) | changes, separators=",:").encode() + b"\n" + rest
        )

    orphaned = zstd.decompress(whole).replace(b'"rows":1,"last_id":1}\n[1,', b'"rows":1,"last_id":1}\n[7,')
    for content, cause in [
        (whole[:-1], "cut short"),
        (whole[:-500] + bytes([whole[-500] ^ 1]) + whole[-499:], "damaged"),
        (b"sessions", "not an Onmission backup"),
        (with_header(version=2), "newer release"),
        (with_header(migrations=[["agents", "9999_later"]]), "newer release"),
        (zstd.compress(orphaned), "invalid foreign key"),
    ]:
        (in_use.folder / "bad.backup").write_bytes(content)
        assert cause in refusal(in_use, "restore", "bad.backup", "--replace")
    assert (tables_of(in_use.database), key_of(in_use)) == (sample.tables, key_of(sample))
    assert not list(in_use.database.parent.glob("restoring*"))


def test_a_backup_that_fails_leaves_what_was_there(sample, in_use):
    assert "is not a backup" in refusal(in_use, "backup", in_use.database)
    assert "No such file or directory" in refusal(in_use, "backup", "nowhere/new.backup")
    earlier = shutil.copy(sample.backup, in_use.folder)
    in_use.query("ALTER TABLE reviews_review RENAME TO mislaid")
    assert "no such table" in refusal(in_use, "backup", earlier)
    assert (in_use.folder / sample.backup.name).read_bytes() == sample.backup.read_bytes()
    assert {path.name for path in in_use.folder.iterdir()} == {"data", sample.backup.name}


def test_an_upgrade_first_makes_a_backup_which_restores_to_the_same(onmission, other):
    left_by_an_earlier_release(onmission)
    before = tables_of(onmission.database)
    assert "directives_workkind" not in before

    upgrade = onmission.run("export")
    assert f"backing it up to {kept_by(onmission)}" in upgrade.stderr
    other.output("restore", kept_by(onmission))
    after = tables_of(other.database)
    upgraded = tables_of(onmission.database)
    # A migration stamps these with its own time.
    for tables, name in product((after, upgraded), ("directives_workkind", "reviews_followup")):
        tables[name] = [row | {"created_at": None} for row in tables[name]]
    for tables in (after, upgraded):
        tables["results_dailytotal"] = [row["day"] for row in tables["results_dailytotal"]]
    assert after == upgraded
    assert after["directives_workkind"]
    assert after["agents_message"] == before["agents_message"]
    assert "backing" not in onmission.run("export").stderr


def test_an_upgrade_that_keeps_failing_keeps_what_it_began_with_and_does_not_fill_the_disk(onmission):
    left_by_an_earlier_release(onmission)
    onmission.query("CREATE TABLE directives_workkind (in_the_way text)")
    copies = onmission.database.with_name("backups")
    for _restart in range(3):
        assert "already exists" in refusal(onmission, "export")
    assert len(list(copies.iterdir())) == 2  # As it began, and as far as it got.
    onmission.query("UPDATE agents_agent SET purpose = 'Changed under the earlier release'")
    refusal(onmission, "export")
    assert len(list(copies.iterdir())) == 3


def test_a_server_deletes_an_upgrades_backup_after_30_days_and_no_other(onmission):
    (copies := onmission.database.with_name("backups")).mkdir(parents=True)
    old, recent = (f"{datetime.now(UTC) - timedelta(days):%Y%m%d-%H%M%S-%f}" for days in (31, 29))
    staying = [f"before-upgrade-{recent}", f"replaced-{old}", f"before-upgrade-{old}-keep", "nightly"]
    for name in (f"before-upgrade-{old}", *staying):
        (copies / f"{name}.backup").touch()
    onmission.serve()
    wait_for(lambda: onmission.query("SELECT 1 FROM accounts_activity WHERE what LIKE 'deleted %'"), "beat")
    assert {path.stem for path in copies.iterdir()} == set(staying)


def test_a_database_from_a_newer_release_is_refused_until_a_backup_replaces_it(sample, in_use):
    in_use.query("INSERT INTO django_migrations VALUES (9999, 'agents', '9999_later', '2030-01-01 00:00:00')")
    assert "newer release" in refusal(in_use, "serve", "--port", "0")
    assert "newer release" in refusal(in_use, "backup", "new.backup")
    in_use.output("restore", sample.backup, "--replace")
    assert in_use.output("export")

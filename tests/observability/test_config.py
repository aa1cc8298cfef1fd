import os
import stat
from unittest.mock import patch

import pytest

from observability.config import JudgeSettings, ServerSettings, SettingError, broker, database, read_env_file
from tests.support.lab import write_config
from tests.support.secrets import RANDOM, pem


@pytest.mark.parametrize(("written", "read"), [("", 120), (" ", 120), (" 0 ", 0), ("1.5", 1.5)])
def test_a_number_is_read_and_a_blank_is_the_default(monkeypatch, written, read):
    monkeypatch.setenv("ONMISSION_QUIET_SECONDS", written)
    assert ServerSettings.read().quiet_seconds == read


@pytest.mark.parametrize(
    ("name", "written", "wanted"),
    [
        *(("QUIET_SECONDS", one, "a plain number, 0 or more") for one in ("2m", "-1", "1,5", "nan", "inf")),
        ("DEMO", "ture", "true or false"),
        ("TRUSTED_PROXY", "10.0.0.0/8", "one IP address"),
        *(("PUBLIC_URL", one, "an address like") for one in ("example.com", "https://a:b", "http://[")),
    ],
)
def test_anything_else_is_refused_by_name(monkeypatch, name, written, wanted):
    monkeypatch.setenv(f"ONMISSION_{name}", written)
    with pytest.raises(SettingError, match=f"ONMISSION_{name} must be {wanted}"):
        ServerSettings.read()


def test_a_redis_address_with_no_scheme_is_refused():
    with pytest.raises(SettingError, match="redis://"):
        broker("127.0.0.1:6379")


def test_a_secret_key_may_start_with_a_dollar_sign(monkeypatch):
    monkeypatch.setenv("ONMISSION_SECRET_KEY", "$7kq-chosen")
    assert ServerSettings.read().secret_key == "$7kq-chosen"


def test_a_database_address_may_have_escapes_and_options(tmp_path):
    found = database("postgres://om:a%2Fb@c@%2FRun%2Fpg:5433/fleet?sslmode=require", tmp_path)
    assert [found[part] for part in ("USER", "PASSWORD", "HOST", "PORT", "NAME", "OPTIONS")] == [
        *("om", "a/b@c", "/Run/pg", "5433", "fleet", {"sslmode": "require"})
    ]


@pytest.mark.parametrize("password", ["a#b", "a[b", "[a]@b"])
def test_a_database_password_may_have_brackets_and_hashes(password, tmp_path):
    found = database(f"postgresql://om:{password}@[::1]:5433/fleet", tmp_path)
    assert (found["PASSWORD"], found["HOST"]) == (password, "::1")


@pytest.mark.parametrize("rest", ["hunter2/x@127.0.0.1/om", "hunter2@127.0.0.1", "hunter2@//run/pg/om"])
def test_a_bad_database_address_is_refused_without_its_password(rest, tmp_path):
    with pytest.raises(SettingError, match="must look like") as refusal:
        database(f"postgresql://onmission:{rest}", tmp_path)
    assert ("hunter2" in str(refusal.value), refusal.value.__context__) == (False, None)


def test_only_its_owner_can_read_the_database_in_a_folder_that_all_can_enter(tmp_path):
    tmp_path.chmod(0o755)
    assert stat.S_IMODE(database("", tmp_path)["NAME"].stat().st_mode) == 0o600


def test_what_is_set_for_a_judge_is_read_and_a_blank_is_the_default(monkeypatch):
    for name, written in {
        "MODEL": " ",
        "CONCURRENCY": " 2 ",
        "TIMEOUT_SECONDS": "0.5",
        "BATCHES": "No",
    }.items():
        monkeypatch.setenv(f"ONMISSION_JUDGE_{name}", written)
    assert JudgeSettings.read() == JudgeSettings(concurrency=2, timeout_seconds=0.5, batches=False)


@pytest.mark.parametrize(
    ("name", "written", "wanted"),
    [
        ("CONCURRENCY", "0", "a whole number, 1 or more"),
        ("CONCURRENCY", "1.5", "a whole number"),
        ("TIMEOUT_SECONDS", "2m", "a plain number"),
        ("TIMEOUT_SECONDS", "nan", "a plain number"),
        ("PART_SIZE", "8,000", "a whole number"),
        ("PART_SIZE", "500", "a whole number, 2000 or more"),
        ("BATCHES", "ture", "true or false"),
    ],
)
def test_any_other_setting_of_a_judge_is_refused_by_name(monkeypatch, name, written, wanted):
    monkeypatch.setenv(f"ONMISSION_JUDGE_{name}", written)
    with pytest.raises(SettingError, match=rf"ONMISSION_JUDGE_{name} must be {wanted}.*\(got {written}\)"):
        JudgeSettings.read()


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["serve --port 0", "check CONFIG --judge alignment", "experiment run CONFIG"]
)
def test_whatever_would_call_a_model_refuses_to_start(onmission, model_server, tmp_path, command):
    onmission.env |= model_server.environment | {"ONMISSION_JUDGE_PART_SIZE": "8k"}
    config = write_config(tmp_path, model_server.url)
    result = onmission.run(*(config if word == "CONFIG" else word for word in command.split()))
    assert result.returncode == 2
    assert result.stderr.strip() == "ONMISSION_JUDGE_PART_SIZE must be a whole number, 2000 or more (got 8k)."


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives the environment that a file of these bytes leads to."""
    monkeypatch.chdir(tmp_path)

    def read(content, **already):
        (tmp_path / ".env").write_bytes(content)
        with patch.dict(os.environ, already, clear=True):
            read_env_file()
            return dict(os.environ)

    return read


def test_spaces_and_comments_are_no_part_of_a_setting(read):
    found = read(b"\xef\xbb\xbfREDACT = secrets,emails\nFOLDER=/srv/data # the big disk\nKEY=a#b\n")
    assert found == {"REDACT": "secrets,emails", "FOLDER": "/srv/data", "KEY": "a#b"}


def test_a_dollar_sign_is_only_a_character(read):
    assert read(b"KEY=p${q}r") == {"KEY": "p${q}r"}


def test_the_environment_wins(read):
    assert read(b"FOLDER=/file", FOLDER="/real") == {"FOLDER": "/real"}


def test_another_programs_secrets_in_the_file_are_never_printed(read, caplog):
    assert read(f'KEY="{pem()}"\npassword: {RANDOM} here\nLAST=1\n'.encode()) == {"KEY": pem(), "LAST": "1"}
    assert "line 5" in caplog.text
    assert RANDOM not in caplog.text


def test_a_file_in_another_encoding_is_refused_by_name(read):
    with pytest.raises(ValueError, match=r"\.env in this folder is not UTF-8"):
        read("FOLDER=/data".encode("utf-16"))

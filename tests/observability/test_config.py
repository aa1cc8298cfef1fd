import stat

import pytest

from observability.config import ServerSettings, SettingError, broker, database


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

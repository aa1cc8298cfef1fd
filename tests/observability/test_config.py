import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from observability.config import database, number, redis_url, secret_key, switch


@pytest.mark.parametrize(("written", "read"), [("", 120), (" 0 ", 0), ("1.5", 1.5)])
def test_a_number_is_read_and_a_blank_is_the_default(monkeypatch, written, read):
    monkeypatch.setenv("ONMISSION_WAIT", written)
    assert number("ONMISSION_WAIT", 120, least=0) == read


@pytest.mark.parametrize("written", ["2m", "-1", "1,5", "nan", "inf"])
def test_anything_else_is_refused_by_name(monkeypatch, written):
    monkeypatch.setenv("ONMISSION_WAIT", written)
    with pytest.raises(ImproperlyConfigured, match="ONMISSION_WAIT must be a plain number"):
        number("ONMISSION_WAIT", 120, least=0)


def test_a_redis_address_with_no_scheme_is_refused(monkeypatch):
    monkeypatch.setenv("ONMISSION_REDIS_URL", "127.0.0.1:6379")
    with pytest.raises(ImproperlyConfigured, match="redis://"):
        redis_url()


def test_a_switch_that_is_neither_on_nor_off_is_refused(monkeypatch):
    monkeypatch.setenv("ONMISSION_DEMO", "True")
    assert switch("ONMISSION_DEMO")
    monkeypatch.setenv("ONMISSION_DEMO", "ture")
    with pytest.raises(ImproperlyConfigured, match="ONMISSION_DEMO must be true or false"):
        switch("ONMISSION_DEMO")


def test_a_secret_key_may_start_with_a_dollar_sign(monkeypatch, tmp_path):
    monkeypatch.setenv("ONMISSION_SECRET_KEY", "$7kq-chosen")
    assert secret_key(tmp_path) == "$7kq-chosen"


@pytest.mark.parametrize("rest", ["hunter2/x@127.0.0.1/onmission", "hunter2@127.0.0.1"])
def test_a_bad_database_address_is_refused_without_its_password(rest, tmp_path):
    with pytest.raises(ImproperlyConfigured, match="must look like") as refusal:
        database(f"postgresql://onmission:{rest}", tmp_path)
    assert ("hunter2" in str(refusal.value), refusal.value.__context__) == (False, None)


def test_only_its_owner_can_read_the_database_in_a_folder_that_all_can_enter(tmp_path):
    tmp_path.chmod(0o755)
    assert stat.S_IMODE(database("", tmp_path)["NAME"].stat().st_mode) == 0o600

import pytest
from django.core.exceptions import ImproperlyConfigured

from observability.environment import number, redis_url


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

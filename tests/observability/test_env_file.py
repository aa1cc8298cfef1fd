import os
from unittest.mock import patch

import pytest

from observability.config import read_env_file
from tests.support.secrets import RANDOM, pem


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

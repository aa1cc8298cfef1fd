import os
from pathlib import Path

import pytest

from agents.readers.files import files_in, open_file
from agents.readers.problems import BadInputError

NOBODY = 65534


def test_a_folder_that_cannot_be_listed_is_named_and_the_rest_is_found(tmp_path, monkeypatch):
    (tmp_path / "open.jsonl").touch()
    (tmp_path / "closed").mkdir(mode=0)
    tmp_path.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    user = os.geteuid()
    os.seteuid(user or NOBODY)  # No folder is closed to root.
    try:
        closed, other = files_in([Path()])
        with pytest.raises(BadInputError, match="closed: permission denied"):
            open_file(closed.path)
    finally:
        os.seteuid(user)
    assert other.path.name == "open.jsonl"

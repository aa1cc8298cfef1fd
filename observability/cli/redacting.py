"""Redaction for the commands that have no database, and so go by the environment alone."""

import os
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from platformdirs import user_data_path

from agents.redaction.choices import DEFAULT_KINDS, kinds_in_environment
from agents.redaction.redactor import Redactor, passing_key
from observability.cli.terminal import refuse


def local_redactor() -> Redactor:
    try:
        kinds = kinds_in_environment()
    except ValueError as error:
        refuse(error)
    return Redactor(DEFAULT_KINDS if kinds is None else kinds, _local_key)


@cache
def _local_key() -> bytes:
    """The same at every run, so that reports can be compared and a judge's replies used again."""
    folder = Path(os.environ.get("ONMISSION_DATA_DIR") or user_data_path("onmission", appauthor=False))
    path = folder.expanduser() / "redaction_key"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError), open(path, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(passing_key())
        return path.read_bytes() or passing_key()
    except OSError:
        return passing_key()

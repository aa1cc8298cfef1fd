"""Redaction for the commands that have no database, and so go by the environment alone."""

from functools import cache

from agents.redaction.redactor import DEFAULT_KINDS, Redactor, ephemeral_key, kinds_in_environment
from observability.cli.terminal import refuse
from observability.config import data_folder, generated_key, make_private


def local_redactor() -> Redactor:
    try:
        kinds = kinds_in_environment()
    except ValueError as error:
        refuse(error)
    return Redactor(DEFAULT_KINDS if kinds is None else kinds, _local_key)


@cache
def _local_key() -> bytes:
    """A key that is the same at every run, so that reports compare and a judge's replies are reused."""
    try:
        make_private(data_folder())
        return generated_key(data_folder() / "redaction_key") or ephemeral_key()
    except OSError:
        return ephemeral_key()

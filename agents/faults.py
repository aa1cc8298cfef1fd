"""Telling a passing fault of the database from one that a single session causes."""

from django.db import InterfaceError, OperationalError

from agents.text import shorten, storable

# It is locked, restarting or out of room. Whatever was being done can be tried again.
DATABASE_FAULTS = (OperationalError, InterfaceError)


def fault_in_words(error: Exception) -> str:
    """For the row of the session that it failed."""
    return storable(shorten(f"{type(error).__name__}: {error}", 500))

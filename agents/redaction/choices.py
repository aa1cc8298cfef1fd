"""What the environment says of privacy. It wins over what an admin chose in the browser."""

import os

from agents.redaction.redactor import KINDS

REDACT, RETENTION_DAYS = "ONMISSION_REDACT", "ONMISSION_RETENTION_DAYS"
DEFAULT_KINDS = frozenset({"secrets", "cards"})
MAX_RETENTION_DAYS = 36_500


def kinds_in_environment() -> frozenset[str] | None:
    """The kinds that the environment redacts, overriding an admin; None if unset. Raises ValueError."""
    words = frozenset(os.environ.get(REDACT, "").lower().replace(",", " ").split())
    if words != {"none"} and not words <= set(KINDS):
        raise ValueError(f"{REDACT} must be `none`, or some of {', '.join(KINDS)} with commas between.")
    return words - {"none"} if words else None


def days_in_environment() -> int | None:
    """The environment's retention days, overriding an admin: 0 for ever, None if unset. Raises ValueError."""
    days = os.environ.get(RETENTION_DAYS, "").strip()
    if days and not (days.isdecimal() and int(days[:9]) <= MAX_RETENTION_DAYS):
        raise ValueError(
            f"{RETENTION_DAYS} must be a number of days up to {MAX_RETENTION_DAYS:,}, or 0 for ever."
        )
    return int(days) if days else None

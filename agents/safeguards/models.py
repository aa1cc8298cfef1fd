import secrets

from django.db import models

from agents.redaction.redactor import DEFAULT_KINDS, Redactor, days_in_environment, kinds_in_environment


def new_key() -> str:
    return secrets.token_hex(32)


def default_kinds() -> list[str]:
    return sorted(DEFAULT_KINDS)


class Safeguards(models.Model):
    """The privacy settings that an admin chose. There is one row."""

    redact = models.JSONField(default=default_kinds)
    # The kinds of value known to be redacted in everything stored.
    backfilled = models.JSONField(default=default_kinds)
    # While what is stored is being redacted: the `pk` of the last session done.
    backfill_after = models.BigIntegerField(null=True)
    # 0 keeps transcripts for ever.
    retention_days = models.PositiveIntegerField(default=0)
    # The placeholders' key. In the database, so that every machine and a restored backup use the same one.
    key = models.CharField(max_length=64, default=new_key)

    def __str__(self) -> str:
        return "Privacy settings"

    @property
    def kinds_in_force(self) -> frozenset[str]:
        chosen = kinds_in_environment()
        return frozenset(self.redact) if chosen is None else chosen

    @property
    def days_in_force(self) -> int:
        chosen = days_in_environment()
        return self.retention_days if chosen is None else chosen


def safeguards() -> Safeguards:
    """The settings row, read anew each time so that a change holds in every process at once."""
    return Safeguards.objects.get_or_create(pk=1)[0]


def redactor_in_force() -> Redactor:
    chosen = safeguards()
    return Redactor(chosen.kinds_in_force, chosen.key.encode)

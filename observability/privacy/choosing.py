"""An admin's choice of what is redacted, and for how long transcripts are kept."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.urls import reverse

from agents.english import listed
from agents.safeguards.models import Safeguards, safeguards
from agents.text import counted
from observability.accounts.activity import Actor, log_activity
from observability.judges.calling import drop_waiting_calls


@transaction.atomic
def change_safeguards(changes: Mapping[str, Any], *, by: Actor) -> None:
    Safeguards.objects.filter(pk=safeguards().pk).update(**changes)
    if (kinds := changes.get("redact")) is not None:
        drop_waiting_calls()
        what = f"set redaction to {listed(kinds)}" if kinds else "switched redaction off"
        log_activity(by, what, link=reverse("privacy"))
    if (days := changes.get("retention_days")) is not None:
        what = f"had transcripts kept for {counted(days, 'day') if days else 'ever'}"
        log_activity(by, what, link=reverse("privacy"))

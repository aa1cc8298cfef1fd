"""An admin's choice of what is redacted, and for how long transcripts are kept."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import transaction
from django.urls import reverse

from agents.safeguards.models import Safeguards, safeguards
from agents.text import counted
from agents.text.english import listed
from observability.accounts.activity import Actor, log_activity
from observability.celery import ring
from observability.judges.calls import drop_waiting_calls
from observability.privacy.tasks import backfill_redaction


@transaction.atomic
def change_safeguards(changes: Mapping[str, Any], *, by: Actor) -> None:
    Safeguards.objects.filter(pk=safeguards().pk).update(**changes)
    if (kinds := changes.get("redact")) is not None:
        # What comes in while a kind is off is not redacted, and one that is added must be from the start.
        Safeguards.objects.update(backfilled=[one for one in safeguards().backfilled if one in kinds])
        Safeguards.objects.exclude(backfill_after=None).update(backfill_after=0)
        drop_waiting_calls()
        what = f"set redaction to {listed(kinds)}" if kinds else "switched redaction off"
        log_activity(by, what, link=reverse("privacy"))
    if (days := changes.get("retention_days")) is not None:
        what = f"had transcripts kept for {counted(days, 'day') if days else 'ever'}"
        log_activity(by, what, link=reverse("privacy"))


@transaction.atomic
def start_backfill(*, by: Actor) -> None:
    Safeguards.objects.filter(pk=safeguards().pk).update(backfill_after=0)
    log_activity(by, "had what is stored redacted", link=reverse("privacy"))
    transaction.on_commit(partial(ring, backfill_redaction))

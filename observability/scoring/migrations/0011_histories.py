"""What flags had copied becomes versions of their sessions, and notes become rows."""

import hashlib
import json
import re
from typing import Any

from django.db import migrations


def keep_earlier_texts(apps: Any, _: object) -> None:
    versions, wordings, flags = (
        apps.get_model(name) for name in ("agents.Version", "scoring.Wording", "scoring.Flag")
    )
    for earlier in (
        apps.get_model("scoring", "EarlierText").objects.select_related("flag__session").order_by("pk")
    ):
        session, version = earlier.flag.session, None
        if earlier.messages or earlier.outcomes:
            record = {
                "id": session.external_id,
                "summary": {"outcomes": earlier.outcomes},
                "messages": earlier.messages,
                "metadata": {"flagged": earlier.reason},
            }
            version = versions.objects.create(session=session, record=record, replaced_at=earlier.replaced_at)
            wordings.objects.bulk_create(
                wordings(session=session, text=one) for one in {earlier.reason, *earlier.outcomes}
            )
        flags.objects.filter(pk=earlier.flag_id, raised=False).update(resent=True, version=version)


def keep_notes(apps: Any, _: object) -> None:
    triage = apps.get_model("scoring", "Triage")
    for flag in apps.get_model("scoring", "Flag").objects.exclude(note=""):
        if not flag.decisions.filter(triage__note=flag.note, triage__undone_at=None).exists():
            flag.decisions.create(triage=triage.objects.create(state="", note=flag.note, author=""))


def hash_what_was_typed(apps: Any, _: object) -> None:
    for name in ("Flag", "Triage"):
        rows = apps.get_model("scoring", name).objects.filter(kind="prompt_rewritten").exclude(subject=None)
        for pk, subject in rows.values_list("pk", "subject"):
            digest = hashlib.sha256(json.dumps(subject).encode()).hexdigest()
            is_taken = name == "Flag" and rows.filter(subject=digest, session__flags=pk).exists()
            if not re.fullmatch("[0-9a-f]{64}", subject):
                rows.filter(pk=pk).update(subject=digest, **({"serial": 1} if is_taken else {}))


class Migration(migrations.Migration):
    dependencies = [("scoring", "0010_joined_records")]

    operations = [migrations.RunPython(one) for one in (keep_earlier_texts, keep_notes, hash_what_was_typed)]

"""What flags had copied becomes versions of their sessions, and notes become rows."""

import hashlib
import json
import re
from typing import Any

from django.db import migrations


def keep_earlier_texts(apps: Any, _: object) -> None:
    """Each flag had its own copy. Those that were made together become one version."""
    rows = apps.get_model("scoring", "EarlierText").objects.select_related("flag__session")
    together: list[Any] = []
    for row in rows.order_by("flag__session", "pk"):
        if together and not _made_together(row, together):
            _keep(apps, together)
            together = []
        together.append(row)
    if together:
        _keep(apps, together)


def _made_together(row: Any, others: list[Any]) -> bool:
    return bool(
        row.flag.session_id == others[0].flag.session_id
        and row.outcomes == others[0].outcomes
        and (row.replaced_at - others[0].replaced_at).total_seconds() < 2
        and row.flag_id not in {one.flag_id for one in others}
    )


def _keep(apps: Any, rows: list[Any]) -> None:
    session, outcomes, version = rows[0].flag.session, rows[0].outcomes, None
    messages = dict(sorted({one["number"]: one for row in rows for one in row.messages}.items()))
    if messages or outcomes:
        reasons = [row.reason for row in rows]
        record = {
            "id": session.external_id,
            "summary": {"outcomes": outcomes},
            "messages": [{key: one[key] for key in one if key != "number"} for one in messages.values()],
            "metadata": {"earlier_flags": reasons},
        }
        version = session.versions.create(
            record=record, left_out=list(messages), replaced_at=rows[0].replaced_at
        )
        for text in sorted({*reasons, *outcomes}):
            session.wordings.create(text=text)
    for row in rows:
        withdrawn = apps.get_model("scoring", "Flag").objects.filter(pk=row.flag_id, raised=False)
        withdrawn.update(
            resent=True, version=version, cited_in_version=[one["number"] for one in row.messages]
        )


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

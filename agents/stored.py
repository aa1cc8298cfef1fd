"""Stored sessions, read back in the native format."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from agents.models import Details, Message, Session
from agents.readers.native import fingerprint


def iso(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None


def digest_of(record: dict[str, Any]) -> str:
    # Without the agent's name, which a manager may change, an export imports as a repeat.
    return fingerprint(record | {"agent": None})


def records_of(sessions: Sequence[Session], *, with_messages: bool = True) -> list[dict[str, Any]]:
    """One record a session, in two queries however many there are."""
    details = dict(Details.objects.filter(session__in=sessions).values_list("pk", "record"))
    records = [
        {
            "agent": session.agent.name,
            "id": session.external_id,
            "started_at": iso(session.started_at),
            "ended_at": iso(session.ended_at),
            "model": session.model or None,
            **details[session.pk],
        }
        for session in sessions
    ]
    if with_messages:
        messages = defaultdict(list)
        for message in Message.objects.filter(session__in=sessions).order_by("session", "number"):
            messages[message.session_id].append(message.as_record())
        for session, record in zip(sessions, records, strict=True):
            record["messages"] = messages[session.pk]
    return records

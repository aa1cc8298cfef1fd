"""Reading and writing sessions as rows, with the verdicts that an experiment's run keeps in its metadata."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from agents.language.prose import title_of
from agents.models import Details, Message, Session
from agents.signals import run_stored, sessions_changed
from agents.text import shorten, storable
from agents.text.values import fingerprint
from agents.transcript import Transcript

# Well within the variables that SQLite allows a statement.
_ROWS_AT_ONCE = 900


RunRecord = dict[str, Any]


def iso(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None


def digest_of(record: dict[str, Any]) -> str:
    # Without the agent's name, which a manager may change, an export imports as a repeat.
    # Scores are rows of their own, so that a new one changes nothing else.
    return fingerprint({key: value for key, value in record.items() if key != "scores"} | {"agent": None})


def records_of(sessions: Sequence[Session], *, with_messages: bool = True) -> list[dict[str, Any]]:
    """Load each session as a native record, in two queries however many there are."""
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
        messages = _messages_of(sessions)
        for session, record in zip(sessions, records, strict=True):
            record["messages"] = messages[session.pk]
    return records


def _messages_of(sessions: Sequence[Session]) -> dict[int, list[dict[str, Any]]]:
    messages = defaultdict(list)
    rows = Message.objects.filter(session__in=sessions).order_by("session", "number")
    for pk, role, content, rest in rows.values_list("session", "role", "content", "rest"):
        messages[pk].append({"role": role, "content": content, **(rest or {})})
    return messages


def shared_numbers(messages: Sequence[dict[str, Any]], others: Sequence[dict[str, Any]]) -> set[int]:
    """The indexes at which two lists have the same message."""
    return {number for number, (one, other) in enumerate(zip(messages, others, strict=False)) if one == other}


def transcript_of(session: Session) -> Transcript:
    return Transcript.model_validate(records_of([session])[0])


def write_records(
    sessions: Sequence[tuple[Session, dict[str, Any]]], earlier: Mapping[int, Sequence[dict[str, Any]]]
) -> None:
    """Write each record over whatever rows its session had. Unchanged messages are left alone.

    `earlier` has the stored messages of any session for which they have been read under the same lock.
    """
    kept = {
        one.pk: _prune_messages(one, earlier.get(one.pk) or _messages_of([one])[one.pk], record)
        for one, record in sessions
        if one.pk
    }
    if stored := [session for session, _ in sessions if session.pk]:
        Details.objects.filter(session__in=stored).delete()
    for session in stored:
        session.save()
    Session.objects.bulk_create(session for session, _ in sessions if not session.pk)
    Details.objects.bulk_create(
        Details(session=session, record={key: record[key] for key in Details.KEYS if key in record})
        for session, record in sessions
    )
    Message.objects.bulk_create(
        Message.from_record(session, number, message)
        for session, record in sessions
        for number, message in enumerate(record["messages"])
        if number not in kept.get(session.pk, ())
    )
    sessions_changed.send(Session, sessions=[session for session, _ in sessions if session.agent.in_fleet])
    for session, record in sessions:
        if not session.agent.in_fleet:
            run_stored.send(Session, session=session, record=record)


def _prune_messages(session: Session, stored: Sequence[dict[str, Any]], record: dict[str, Any]) -> set[int]:
    """Delete the rows that differ from the record's messages. Returns the numbers of the others."""
    kept = shared_numbers(stored, record["messages"])
    stale = [number for number in range(len(stored)) if number not in kept]
    for start in range(0, len(stale), _ROWS_AT_ONCE):
        Message.objects.filter(session=session, number__in=stale[start : start + _ROWS_AT_ONCE]).delete()
    return kept


def title_for(sent: Transcript) -> str:
    reported = [*sent.summary.outcomes, *sent.summary.key_decisions] if sent.summary else []
    return storable(title_of(sent.messages)) or shorten(next(iter(reported), ""), 100)


def judgements_in(metadata: Mapping[str, Any]) -> dict[str, RunRecord]:
    """A run's verdicts by judge. Anyone may have written the log, so what has another shape is left out."""
    found = metadata.get("judgements")
    items = found.items() if isinstance(found, dict) else ()
    return {judge: verdict for judge, verdict in items if isinstance(verdict, dict)}


def with_earlier_verdicts(record: RunRecord, earlier: RunRecord) -> RunRecord:
    """Keep a run's verdicts when the same conversation is imported again without them."""
    if record["messages"] != earlier["messages"] or not (kept := judgements_in(earlier["metadata"])):
        return record
    for judge, verdict in judgements_in(record["metadata"]).items():
        if verdict.get("label") or not kept.get(judge, {}).get("label"):
            kept[judge] = verdict
    return record | {"metadata": record["metadata"] | {"judgements": kept}}


def add_verdicts(session: Session, judgements: Mapping[str, RunRecord]) -> RunRecord:
    """Store verdicts without replacing the session, so that references to it stand. Hold its agent's lock."""
    (earlier,) = records_of([session])
    judged = earlier | {"metadata": earlier["metadata"] | {"judgements": dict(judgements)}}
    record = with_earlier_verdicts(judged, earlier)
    Details.objects.filter(session=session).update(
        record={key: record[key] for key in Details.KEYS if key in record}
    )
    Session.objects.filter(pk=session.pk).update(fingerprint=digest_of(record))
    return record

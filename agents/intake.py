"""Storing sessions. Once these functions return, the sessions are committed and may be acknowledged."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal

from django.db import transaction
from django.utils import timezone

from agents.models import Agent, Details, Message, Session
from agents.readers.native import fingerprint
from agents.readers.problems import Problem
from agents.roster import hold_agents_named
from agents.signals import session_being_replaced, sessions_waiting
from agents.summary import title_of
from agents.text import counted, shorten
from agents.transcript import Transcript

# Short transactions, so that a large import never keeps other writers waiting for long.
SESSIONS_PER_COMMIT = 100

Change = Literal["new", "replaced", "unchanged"]


@dataclass(frozen=True)
class Receipt:
    session: Session
    change: Change


@dataclass
class Tally:
    """What became of an import."""

    changes: Counter[Change] = field(default_factory=Counter)
    agent_pks: set[int] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)

    def add(self, receipts: list[Receipt]) -> None:
        self.changes.update(receipt.change for receipt in receipts)
        self.agent_pks.update(receipt.session.agent_id for receipt in receipts)

    def __str__(self) -> str:
        parts = [counted(self.changes["new"], "new session")]
        if replaced := self.changes["replaced"]:
            parts.append(f"{replaced:,} replaced")
        if unchanged := self.changes["unchanged"]:
            parts.append(f"{unchanged:,} already stored")
        return ", ".join(parts)


def import_sessions(found: Iterable[Transcript | Problem]) -> Tally:
    """Store the good sessions a batch at a time, and collect the problems."""
    tally = Tally()
    batch: list[Transcript] = []
    for item in found:
        if isinstance(item, Problem):
            tally.problems.append(item)
            continue
        batch.append(item)
        if len(batch) == SESSIONS_PER_COMMIT:
            tally.add(receive_sessions(batch))
            batch = []
    tally.add(receive_sessions(batch))
    return tally


@transaction.atomic
def receive_sessions(transcripts: Sequence[Transcript]) -> list[Receipt]:
    """Store all of the sessions or none. A repeat does nothing; a changed one replaces the old."""
    agents = hold_agents_named(sent.agent for sent in transcripts)
    now = timezone.now()
    receipts = [_store(sent, agents[sent.agent], now) for sent in transcripts]
    for pk in {receipt.session.agent_id for receipt in receipts if receipt.change != "unchanged"}:
        announce_waiting(pk)
    return receipts


def announce_waiting(agent_pk: int) -> None:
    transaction.on_commit(partial(sessions_waiting.send_robust, Session, agent_pk=agent_pk))


def _store(sent: Transcript, agent: Agent, now: datetime) -> Receipt:
    stored = agent.sessions.filter(external_id=sent.id).first()
    started_at = sent.started_at or (stored.started_at if stored else now)
    record = sent.model_copy(update={"started_at": started_at}).as_record()
    # Without the agent's name, which a manager may change, an export imports as a repeat.
    digest = fingerprint(record | {"agent": None})
    if stored and stored.fingerprint == digest:
        return Receipt(stored, "unchanged")

    session = stored or Session(agent=agent, external_id=sent.id)
    if stored:
        session_being_replaced.send(Session, session=stored)
        stored.messages.all().delete()
        Details.objects.filter(session=stored).delete()
        session.state, session.error, session.version = Session.State.WAITING, "", session.version + 1
    session.fingerprint, session.title = digest, _title(sent)
    session.started_at, session.ended_at, session.received_at = started_at, sent.ended_at, now
    session.model, session.message_count = sent.model or "", len(sent.messages)
    session.tokens, session.cost_usd = sent.usage.tokens, sent.usage.cost_usd
    session.save()

    details = {key: record[key] for key in ("purpose", "summary", "memory", "usage", "metadata")}
    Details.objects.create(session=session, record=details)
    Message.objects.bulk_create(
        Message(
            session=session,
            number=number,
            role=rest.pop("role"),
            content=rest.pop("content"),
            rest=rest or None,
        )
        for number, rest in enumerate(record["messages"])
    )
    if sent.purpose and not agent.purpose:
        agent.purpose = sent.purpose
        agent.save(update_fields=["purpose"])
    return Receipt(session, "replaced" if stored else "new")


def _title(sent: Transcript) -> str:
    reported = [*sent.summary.outcomes, *sent.summary.key_decisions] if sent.summary else []
    return title_of(sent.messages) or shorten(next(iter(reported), ""), 100)

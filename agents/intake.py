"""Storing sessions. Once these functions return, the sessions are committed and may be acknowledged."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.utils import timezone

from agents.clocks import ORDINARY_SKEW, is_ahead, set_back
from agents.language.requests import title_of
from agents.limits import TOO_MANY_PROBLEMS
from agents.models import Agent, Details, Message, Session
from agents.readers.native import fingerprint
from agents.readers.problems import Problem
from agents.redaction.sessions import redacted
from agents.rescoring import announce_waiting
from agents.roster import hold_agents_named, set_archived
from agents.runs import with_earlier_verdicts
from agents.safeguards.models import redactor_in_force
from agents.signals import run_stored, session_being_replaced
from agents.stored import digest_of, records_of
from agents.text import counted, shorten, storable
from agents.transcript import Transcript

# An import commits this many at a time, so that it never keeps other writers waiting for long.
BATCH_SESSIONS = 100
_AGENTS_NAMED = 20

Change = Literal["new", "replaced", "unchanged"]


@dataclass(frozen=True)
class Receipt:
    session: Session
    change: Change
    was_ahead: bool = False
    """It came dated in the future, and was set back."""


@dataclass
class Tally:
    """What became of an import."""

    changes: Counter[Change] = field(default_factory=Counter)
    agent_pks: set[int] = field(default_factory=set)
    by_agent: Counter[str] = field(default_factory=Counter)
    """Sessions by their agent's name, without the runs of experiments."""
    problems: list[Problem] = field(default_factory=list)
    has_runs: bool = False
    ahead: int = 0

    def add(self, receipts: list[Receipt]) -> None:
        self.changes.update(receipt.change for receipt in receipts)
        self.agent_pks.update(receipt.session.agent_id for receipt in receipts)
        self.by_agent.update(one.session.agent.name for one in receipts if one.session.agent.in_fleet)
        self.has_runs |= any(not receipt.session.agent.in_fleet for receipt in receipts)
        self.ahead += sum(receipt.was_ahead for receipt in receipts)

    @property
    def recipients(self) -> str:
        """Who got the sessions, as a sentence."""
        named = [
            f"{shorten(name, 60)} ({count:,})" for name, count in self.by_agent.most_common(_AGENTS_NAMED)
        ]
        rest = f" and {others:,} more" if (others := len(self.by_agent) - len(named)) else ""
        return f"Filed under {counted(len(self.by_agent), 'agent')}: {', '.join(named)}{rest}."

    def __str__(self) -> str:
        parts = [counted(self.changes["new"], "new session")]
        if replaced := self.changes["replaced"]:
            parts.append(f"{replaced:,} replaced")
        if unchanged := self.changes["unchanged"]:
            parts.append(f"{unchanged:,} already stored")
        if self.ahead:
            parts.append(f"{self.ahead:,} dated in the future and set back")
        return ", ".join(parts)


def import_sessions(found: Iterable[Transcript | Problem]) -> Tally:
    """Store the good sessions a batch at a time, and collect the problems."""
    tally = Tally()
    batch: list[Transcript] = []
    for item in found:
        if isinstance(item, Problem):
            # A page shows only the first few, and must say that part of a file was left unread.
            tally.problems.insert(0 if item.cause == TOO_MANY_PROBLEMS else len(tally.problems), item)
            continue
        batch.append(item)
        if len(batch) == BATCH_SESSIONS:
            tally.add(receive_sessions(batch, live=False))
            batch = []
    tally.add(receive_sessions(batch, live=False))
    return tally


def receive_sessions(transcripts: Sequence[Transcript], *, live: bool = True) -> list[Receipt]:
    """Store all of the sessions or none. A repeat does nothing; a changed one replaces the old."""
    redactor = redactor_in_force()
    return _receive([redacted(sent, redactor) for sent in transcripts], live)


@transaction.atomic
def _receive(transcripts: Sequence[Transcript], live: bool) -> list[Receipt]:
    agents = hold_agents_named(sent.agent for sent in transcripts)
    now = timezone.now()
    receipts = []
    for start in range(0, len(transcripts), BATCH_SESSIONS):
        receipts += _store(transcripts[start : start + BATCH_SESSIONS], agents, now, live)
    for pk in {receipt.session.agent_id for receipt in receipts if receipt.change != "unchanged"}:
        announce_waiting(pk)
    return receipts


def _store(
    transcripts: Sequence[Transcript], agents: Mapping[str, Agent], now: datetime, live: bool
) -> list[Receipt]:
    candidates = Session.objects.filter(
        agent__in={agents[sent.agent] for sent in transcripts},
        external_id__in={sent.id for sent in transcripts},
    )
    known = {(session.agent_id, session.external_id): session for session in candidates}
    receipts = []
    to_write: dict[tuple[int, str], tuple[Session, dict[str, Any]]] = {}
    for as_sent in transcripts:
        agent = agents[as_sent.agent]
        key = (agent.pk, as_sent.id)
        session = known.setdefault(key, Session(external_id=as_sent.id, started_at=now, received_at=now))
        session.agent = agent
        sent = _believable(as_sent, session, now)
        record = sent.model_copy(update={"started_at": sent.started_at or session.started_at}).as_record()
        if session.fingerprint and not agent.in_fleet:
            earlier = to_write[key][1] if key in to_write else records_of([session])[0]
            record = with_earlier_verdicts(record, earlier)
        digest = digest_of(record)
        if session.fingerprint == digest or (session.expired_at and not _has_gone_on(session, sent)):
            receipts.append(Receipt(session, "unchanged"))
            continue
        receipts.append(Receipt(session, "replaced" if session.fingerprint else "new", sent is not as_sent))
        if session.pk and key not in to_write:
            _clear(session)
        _describe(session, sent, digest, now)
        session.live = live
        session.state = Session.State.WAITING if agent.in_fleet else Session.State.EXEMPT
        to_write[key] = (session, record)
        if agent.archived_at and session.started_at > agent.archived_at:
            set_archived(agent, False)  # One that is still at work must not be out of sight.
        if sent.purpose and not agent.purpose:
            agent.purpose = sent.purpose
            agent.save(update_fields=["purpose"])
    _write(list(to_write.values()))
    return receipts


def _believable(sent: Transcript, session: Session, now: datetime) -> Transcript:
    arrived_at = session.started_at if session.started_at <= now + ORDINARY_SKEW else now
    if is_ahead(sent, session.received_at):
        # Read again, however much later, it is still the session that was set back.
        earlier = set_back(sent, session.received_at, arrived_at)
        if digest_of(earlier.as_record()) == session.fingerprint:
            return earlier
    return set_back(sent, now, arrived_at) if is_ahead(sent, now) else sent


def _has_gone_on(expired: Session, sent: Transcript) -> bool:
    """An old file, read again, must not bring back what retention removed. A resumed conversation is news."""
    latest = sent.ended_at or sent.started_at
    is_later = latest and latest > max(expired.received_at, expired.ended_at or expired.started_at)
    return bool(is_later) or len(sent.messages) > expired.message_count


def _clear(session: Session) -> None:
    session_being_replaced.send(Session, session=session)
    session.messages.all().delete()
    Details.objects.filter(session=session).delete()
    session.error, session.expired_at, session.version = "", None, session.version + 1


def _describe(session: Session, sent: Transcript, digest: str, now: datetime) -> None:
    session.fingerprint, session.received_at, session.title = digest, now, _title(sent)
    session.started_at, session.ended_at = sent.started_at or session.started_at, sent.ended_at
    session.model, session.message_count = sent.model or "", len(sent.messages)
    session.prompt_digest = _prompt_digest(sent)
    session.tokens, session.cost_usd = sent.usage.tokens, sent.usage.cost_usd


def _write(sessions: Sequence[tuple[Session, dict[str, Any]]]) -> None:
    for session, _ in sessions:
        if session.pk:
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
    )
    for session, record in sessions:
        if not session.agent.in_fleet:
            run_stored.send(Session, session=session, record=record)


def _prompt_digest(sent: Transcript) -> str:
    prompt = next(
        (message.content for message in sent.messages if message.role in ("system", "developer")), None
    )
    # Without its numbers, since many prompts carry the date or an id.
    return fingerprint(re.sub(r"\d+", "", prompt))[:12] if prompt else ""


def _title(sent: Transcript) -> str:
    reported = [*sent.summary.outcomes, *sent.summary.key_decisions] if sent.summary else []
    return storable(title_of(sent.messages)) or shorten(next(iter(reported), ""), 100)

"""Storing sessions. Once these functions return, the sessions are committed and may be acknowledged."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from agents.actions import announce_waiting, find_alias, lock_agents, lock_aliases, reload_agent, set_archived
from agents.custom_scores import store_sent_scores
from agents.identity import Arrival, Erasures, SessionsById, without_copied_opening
from agents.models import Agent, Erasure, Session
from agents.readers.problems import Problem
from agents.redaction.redactor import Redactor
from agents.redaction.sessions import redacted
from agents.safeguards.models import redactor_in_force
from agents.signals import session_being_replaced
from agents.storage import (
    digest_of,
    records_of,
    shared_numbers,
    title_for,
    with_earlier_verdicts,
    write_records,
)
from agents.text import counted, shorten
from agents.text.values import fingerprint
from agents.transcript import Transcript
from agents.updates import ORDINARY_SKEW, Places, is_ahead, join, set_back
from agents.versions import Replacement, keep_version
from observability.accounts.activity import Actor, Topic, log_activity

# An import commits this many at a time, so that it never keeps other writers waiting for long.
BATCH_SESSIONS = 100
_AGENTS_NAMED = 20

IntakeResult = Literal["new", "updated", "unchanged", "erased"]


@dataclass(frozen=True)
class Receipt:
    """The result of receiving one record: its session, and what changed."""

    session: Session
    """Unsaved if the session was erased."""
    change: IntakeResult
    was_ahead: bool = False
    """It came dated in the future, and was set back."""


@dataclass
class ImportTally:
    """Counts and problems from one import."""

    changes: Counter[IntakeResult] = field(default_factory=Counter)
    agent_pks: set[int] = field(default_factory=set)
    by_agent: Counter[str] = field(default_factory=Counter)
    """Sessions by their agent's name, without the runs of experiments."""
    problems: list[Problem] = field(default_factory=list)
    has_runs: bool = False
    ahead: int = 0

    def add(self, receipts: list[Receipt]) -> None:
        self.changes.update(receipt.change for receipt in receipts)
        receipts = [receipt for receipt in receipts if receipt.change != "erased"]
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
        if updated := self.changes["updated"]:
            parts.append(f"{updated:,} updated")
        if unchanged := self.changes["unchanged"]:
            parts.append(f"{unchanged:,} already stored")
        if erased := self.changes["erased"]:
            parts.append(f"{erased:,} left out as erased")
        if self.ahead:
            parts.append(f"{self.ahead:,} dated in the future and set back")
        return ", ".join(parts)


def import_sessions(
    found: Iterable[Transcript | Problem],
    *,
    live: bool = False,
    restore: bool = False,
    by: Actor | None = None,
) -> ImportTally:
    """Store the good sessions a batch at a time, and collect the problems."""
    tally = ImportTally()
    batch: list[Transcript] = []
    for item in found:
        if isinstance(item, Problem):
            # A page shows only the first few, and must say that part of a file was left unread.
            tally.problems.insert(0 if item.gave_up else len(tally.problems), item)
            continue
        batch.append(item)
        if len(batch) == BATCH_SESSIONS:
            tally.add(receive_sessions(batch, live=live, restore=restore))
            batch = []
    tally.add(receive_sessions(batch, live=live, restore=restore))
    if by and tally.changes:
        log_activity(by, f"imported {tally}", Topic.SESSIONS, link=reverse("sessions"))
    return tally


def receive_sessions(
    transcripts: Sequence[Transcript],
    *,
    live: bool = True,
    owner: Agent | None = None,
    sender: int | None = None,
    from_spans: bool = False,
    restore: bool = False,
) -> list[Receipt]:
    """Redact these records, and store all or none as sessions that wait to be scored.

    A record for a stored session joins it, and a repeat does nothing.
    `owner` and `sender` are those of the token that they came with.
    With `restore`, erased sessions are stored again.
    """
    redactor = redactor_in_force()
    clean = [redacted(sent, redactor) for sent in transcripts]
    with transaction.atomic():
        now = timezone.now()
        arrivals = _with_their_agents(clean, owner, sender, from_spans)
        receipts: list[Receipt] = []
        for start in range(0, len(arrivals), BATCH_SESSIONS):
            batch = _Batch(
                arrivals[start : start + BATCH_SESSIONS], redactor, now, live=live, restore=restore
            )
            receipts += batch.store(overrule=live and owner is None)
        for pk in {one.session.agent_id for one in receipts if one.change in ("new", "updated")}:
            announce_waiting(pk)  # Once this commits, Celery is asked to run `scoring.tasks.score_agent`.
        if erased := {one.session.agent_id for one in receipts if one.change == "erased"}:
            # Nor does an erased agent's name come back.
            Agent.everyone.filter(pk__in=erased, created_at__gte=now, sessions=None).delete()
    return receipts


def _with_their_agents(
    transcripts: Sequence[Transcript], owner: Agent | None, sender: int | None, from_spans: bool
) -> list[Arrival]:
    """Find or create each record's agent, and lock it."""
    if owner:
        lock_agents([owner.pk])
        sender = sender or (owner.pk if reload_agent(owner) != owner else None)
    else:
        transcripts = list(map(_under_its_agent, transcripts))
    aliases = lock_aliases(sent.agent for sent in transcripts)
    return [
        Arrival(sent, aliases[sent.agent].agent, sender or aliases[sent.agent].sender, from_spans)
        for sent in transcripts
    ]


def _under_its_agent(sent: Transcript) -> Transcript:
    """Keep a session filed by its folder under that agent, or erased, once its repository is known."""
    for name in sent.reader_notes.folder_agents:
        alias = find_alias(name)
        own = alias.agent.sessions.filter(sender=alias.sender) if alias else Session.objects.none()
        is_there = own.filter(external_id=sent.id).exists() or own.filter(sent_id=sent.id).exists()
        if is_there or Erasures([]).had(name, sent.id):
            return sent.model_copy(update={"agent": name})
    return sent


class _Batch:
    """A batch of records whose new rows are written together. Their agents must be locked."""

    def __init__(
        self, arrivals: Sequence[Arrival], redactor: Redactor, now: datetime, *, live: bool, restore: bool
    ) -> None:
        self.arrivals, self.redactor, self.now = arrivals, redactor, now
        self.live, self.restore = live, restore
        self.sessions = SessionsById(arrivals)
        self.erasures = Erasures({one.agent for one in arrivals})
        self.marked = self.erasures.marked_among(arrivals)
        self.unwritten: list[tuple[Session, dict[str, Any]]] = []
        self.stored_messages: dict[int, list[dict[str, Any]]] = {}

    def store(self, *, overrule: bool) -> list[Receipt]:
        receipts = list(map(self._receive, self.arrivals))
        self._write()
        pairs = zip(receipts, self.arrivals, strict=True)
        scores = [(one.session, arrival.sent.scores) for one, arrival in pairs if one.change != "erased"]
        store_sent_scores(scores, overrule=overrule)
        return receipts

    def _receive(self, arrival: Arrival) -> Receipt:
        if arrival.sent.reader_notes.model_calls:
            self._write()
            arrival = without_copied_opening(arrival, self.erasures)
        if not {id(one) for one, _ in self.unwritten}.isdisjoint(map(id, self.sessions.of(arrival))):
            self._write()
        session = self.sessions.session_for(arrival)
        if self._stays_erased(arrival, session):
            return Receipt(session, "erased")
        if is_new := session.pk is None:
            session.started_at = session.received_at = self.now
            self.sessions.add(session)
        named = arrival.sent.model_copy(update={"id": session.external_id})
        sent = _believable(named, session, self.now)
        if not self._update(session, sent, from_spans=arrival.from_spans):
            return Receipt(session, "unchanged")
        agent = arrival.agent
        if agent.archived_at and session.started_at > agent.archived_at:
            set_archived(agent, False)  # One that is still at work must not be out of sight.
        if sent.purpose and not agent.purpose:
            agent.purpose = sent.purpose
            agent.save(update_fields=["purpose"])
        return Receipt(session, "new" if is_new else "updated", was_ahead=sent is not named)

    def _stays_erased(self, arrival: Arrival, session: Session) -> bool:
        rows = self.erasures.under_id_of(arrival) if arrival.sent.id in self.marked else []
        own = [one.pk for one in rows if self.erasures.is_of(one, arrival, session)]
        if own and self.restore:
            Erasure.objects.filter(pk__in=own).delete()
        return bool(own) and not self.restore

    def _update(self, session: Session, sent: Transcript, *, from_spans: bool) -> bool:
        """Apply a record to its session. Returns False if it adds nothing."""
        whole = sent.model_copy(update={"started_at": sent.started_at or session.started_at})
        record = whole.as_record()
        digest = digest_of(record)
        if session.fingerprint == digest or (session.expired_at and not _has_gone_on(session, sent)):
            return False
        if session.pk and not session.expired_at:
            earlier = self._stored_before(session, sent, record)
            is_reassembly = from_spans and session.from_spans
            joined = join(earlier, sent, is_whole=is_reassembly or not session.agent.in_fleet)
            if not session.agent.in_fleet:
                # An experiment's run that is made again is another attempt, and has nothing of the last.
                digest = digest_of(record := with_earlier_verdicts(record, earlier.as_record()))
            elif dict(joined.transcript) != dict(whole):
                whole = joined.transcript
                digest = digest_of(record := whole.as_record())
            if session.fingerprint == digest:
                return False
            lost = [] if is_reassembly else joined.places
            version = keep_version(session, earlier, lost, loses_account=joined.loses_account)
            keeps_score = _goes_on(session, whole, joined.places)
            _replace(
                session, Replacement(whole.messages, joined.places, version, joined.is_revision, keeps_score)
            )
            session.continued_at = self.now if keeps_score else None
        elif session.pk:  # A conversation that has gone on since it expired begins as it did then.
            _replace(
                session, Replacement(whole.messages, range(min(session.message_count, len(whole.messages))))
            )
        if sent.messages or from_spans:
            session.from_spans = from_spans and whole.messages == sent.messages
        _describe(session, whole, digest, self.now)
        session.live = self.live
        session.state = Session.State.WAITING if session.agent.in_fleet else Session.State.EXEMPT
        self.unwritten.append((session, record))
        return True

    def _stored_before(self, session: Session, sent: Transcript, record: dict[str, Any]) -> Transcript:
        """The stored transcript, redacted under today's settings so that it compares with the new one.

        The messages that it shares with `sent` are taken from that, and so are not read or redacted twice.
        """
        stored = records_of([session])[0]
        messages = self.stored_messages[session.pk] = stored["messages"]
        shared = shared_numbers(messages, record["messages"])
        stored["messages"] = [one for number, one in enumerate(messages) if number not in shared]
        earlier = redacted(Transcript.model_validate(stored), self.redactor)
        own = iter(earlier.messages)
        whole = [sent.messages[number] if number in shared else next(own) for number in range(len(messages))]
        return earlier.model_copy(update={"messages": whole})

    def _write(self) -> None:
        write_records(self.unwritten, self.stored_messages)
        self.unwritten, self.stored_messages = [], {}


def _believable(sent: Transcript, session: Session, now: datetime) -> Transcript:
    arrived_at = session.started_at if session.started_at <= now + ORDINARY_SKEW else now
    if is_ahead(sent, session.received_at):
        # Read again, however much later, it is still the session that was set back.
        earlier = set_back(sent, session.received_at, arrived_at)
        if digest_of(earlier.as_record()) == session.fingerprint:
            return earlier
    return set_back(sent, now, arrived_at) if is_ahead(sent, now) else sent


def _has_gone_on(expired: Session, sent: Transcript) -> bool:
    """Whether an expired session was resumed. An old file must not bring back what retention removed."""
    latest = sent.ended_at or sent.started_at
    is_later = latest and latest > max(expired.received_at, expired.ended_at or expired.started_at)
    return bool(is_later) or len(sent.messages) > expired.message_count


def _goes_on(session: Session, whole: Transcript, places: Places) -> bool:
    return (
        session.agent.in_fleet
        and whole.started_at == session.started_at
        and len(whole.messages) >= len(places)
        and all(place in (number, None) for number, place in enumerate(places))
    )


def _replace(session: Session, replacement: Replacement) -> None:
    session_being_replaced.send(Session, session=session, replacement=replacement)
    session.error, session.expired_at = "", None
    if not replacement.only_adds:
        session.version += 1


def _describe(session: Session, sent: Transcript, digest: str, now: datetime) -> None:
    session.fingerprint, session.received_at, session.title = digest, now, title_for(sent)
    session.started_at, session.ended_at = sent.started_at or session.started_at, sent.ended_at
    session.model, session.message_count = sent.model or "", len(sent.messages)
    session.prompt_digest, session.release = _prompt_digest(sent), sent.release
    session.tokens, session.cost_usd = sent.usage.tokens, sent.usage.cost_usd


def _prompt_digest(sent: Transcript) -> str:
    prompt = next((message.content for message in sent.prompts), None)
    # Without its numbers, since many prompts carry the date or an id.
    return fingerprint(re.sub(r"\d+", "", prompt))[:12] if prompt else ""

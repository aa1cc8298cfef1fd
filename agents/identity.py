"""Which stored, erased or resumed session a record belongs to. See "Sending twice" in docs/sessions.md."""

import hmac
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from agents.actions import find_agent, folded
from agents.models import Agent, Alias, Erasure, Session
from agents.safeguards.models import safeguards
from agents.storage import digest_of, records_of, title_for, transcript_of
from agents.transcript import Message, Transcript, Usage
from agents.updates import ids_like, is_ahead, is_one_run
from agents.usage import Spending, with_cost

# Records with the same id but different text are one session only if they start within this time.
ONE_RUN = timedelta(hours=1)


# The scope of an erasure under another sender's name, as after a merge. Only text and start time match it.
_OTHER_SENDER = "other"
_LATE_SUMMARY = timedelta(days=1)


@dataclass(frozen=True)
class Arrival:
    """An incoming session record, with its agent and sender."""

    sent: Transcript
    agent: Agent
    sender: int | None
    """As in `Session.sender`."""
    from_spans: bool = False


class SessionsById:
    """An index of the stored sessions that have, or were sent with, the ids of some incoming records."""

    def __init__(self, arrivals: Collection[Arrival]) -> None:
        self._by_id: dict[tuple[int, str], list[Session]] = defaultdict(list)
        own = Session.objects.filter(agent__in={one.agent for one in arrivals})
        ids = {one.sent.id for one in arrivals}
        for session in own.filter(external_id__in=ids).union(own.filter(sent_id__in=ids)).order_by("pk"):
            self.add(session)

    def of(self, arrival: Arrival) -> list[Session]:
        return self._by_id[arrival.agent.pk, arrival.sent.id]

    def session_for(self, arrival: Arrival) -> Session:
        """The record's stored session, or a new unsaved one. Save other sessions with its id first."""
        sent, others = arrival.sent, self.of(arrival)[::-1]
        for one in others:
            one.agent = arrival.agent
        own = [one for one in others if (one.sender, one.scope) == (arrival.sender, sent.reader_notes.scope)]
        timely = [one for one in own if _is_timely(arrival, one)]
        if len(timely) == len(others) == 1:
            return timely[0]
        choices = (
            (one for one in others if sent.started_at in (None, one.started_at) and _is_a_copy(sent, one)),
            timely,
            (one for one in own if _is_a_copy(sent, one)),  # A copy with a corrected start.
            (one for one in others if _completes(arrival, one)),
        )
        if session := next((one for some in choices for one in some), None):
            return session
        session = Session(agent=arrival.agent, sender=arrival.sender, scope=sent.reader_notes.scope)
        session.external_id = sent.id
        if others:
            session.external_id, session.sent_id = free_id([arrival.agent], sent.id), sent.id
        return session

    def add(self, session: Session) -> None:
        for one in {session.external_id, session.sent_id} - {None}:
            self._by_id[session.agent_id, str(one)].append(session)


def free_id(agents: Collection[Agent], sent_id: str) -> str:
    """An unused id for a further session that was sent with this id."""
    own = Session.objects.filter(agent__in=agents)
    taken = {sent_id, *own.filter(sent_id=sent_id).values_list("external_id", flat=True)}
    return next(
        one for one in ids_like(sent_id) if not (one in taken or own.filter(external_id=one).exists())
    )


def is_during(moment: datetime, started_at: datetime, ended_at: datetime | None) -> bool:
    """Whether a record that starts at `moment` can belong to a session with this start and end."""
    return started_at - moment <= ONE_RUN and moment - max(started_at, ended_at or started_at) <= ONE_RUN


def _is_timely(arrival: Arrival, session: Session) -> bool:
    """Whether a record is near enough in time to belong to this session.

    The ids in spans and in other tools' logs name one conversation, however long it pauses.
    """
    sent = arrival.sent
    if arrival.from_spans or session.from_spans or "format" in sent.metadata or not session.agent.in_fleet:
        return True
    # A session sent with no start time was dated by its arrival.
    if sent.started_at is None or session.started_at == session.received_at:
        return True
    return is_during(sent.started_at, session.started_at, session.ended_at)


def _is_a_copy(sent: Transcript, session: Session) -> bool:
    if session.expired_at:
        as_stored = sent.model_copy(update={"id": session.external_id, "started_at": session.started_at})
        return digest_of(as_stored.as_record()) == session.fingerprint
    if not (sent.messages or session.message_count) and title_for(sent) != session.title:
        return False  # Without reading it, since thousands of a table's rows may have one id.
    return is_one_run(transcript_of(session), sent)


def _completes(arrival: Arrival, session: Session) -> bool:
    """Whether record and session are two halves of one: an imported log, and the agent's summary of it.

    Spans also make one conversation of all that merged agents sent under one id.
    """
    if arrival.from_spans and session.from_spans:
        return True
    return (
        session.sender == arrival.sender
        and "" in (session.scope, arrival.sent.reader_notes.scope)
        and bool(session.message_count) != bool(arrival.sent.messages)
        and (bool(session.message_count) or _is_timely(arrival, session))
    )


class Erasures:
    """Recognises erased sessions when they are sent again, by their times and keyed hashes alone.

    Each is marked under every name of its agent.
    """

    def __init__(self, agents: Collection[Agent]) -> None:
        self._secret = safeguards().key.encode()
        self._names: dict[int, set[tuple[str, int | None]]] = defaultdict(set)
        for alias in Alias.objects.filter(agent__in=agents):
            self._names[alias.agent_id].add((folded(alias.name), alias.sender))

    def mark(self, sessions: Sequence[Session]) -> None:
        """Mark these sessions as erased, while they can still be read."""
        Erasure.objects.bulk_create(
            Erasure(
                agent_key=self._hash(name),
                key=self._hash(name, sent_id),
                scope=session.scope if sender == session.sender else _OTHER_SENDER,
                opening=self._opening(record["messages"], (record["summary"] or {}).get("outcomes", [])),
                started_at=session.started_at,
                ended_at=session.ended_at,
                message_count=session.message_count,
                erased_at=timezone.now(),
            )
            for session, record in zip(sessions, records_of(sessions), strict=True)
            for sent_id in {session.external_id, session.sent_id or session.external_id}
            for name, sender in self._names[session.agent_id]
        )

    def marked_among(self, arrivals: Collection[Arrival]) -> set[str]:
        """The ids among these records that belonged to an erased session, found in one query."""
        ids = {key: one.sent.id for one in arrivals for key in self._keys_of(one)}
        return {ids[key] for key in Erasure.objects.filter(key__in=ids).values_list("key", flat=True)}

    def marked_ids(self, agent: Agent, ids: Collection[str]) -> set[str]:
        """The ids among these that an erased session of this agent had."""
        keys = {self._hash(name, one): one for one in ids for name, _ in self._names[agent.pk]}
        return {keys[key] for key in Erasure.objects.filter(key__in=keys).values_list("key", flat=True)}

    def had(self, name: str, sent_id: str) -> bool:
        """Whether an erased session had this id under this name, though its agent may be gone too."""
        return Erasure.objects.filter(key=self._hash(folded(name), sent_id)).exists()

    def under_id_of(self, arrival: Arrival) -> QuerySet[Erasure]:
        return Erasure.objects.filter(key__in=self._keys_of(arrival))

    def is_of(self, erasure: Erasure, arrival: Arrival, session: Session) -> bool:
        """Whether the record belongs to the erased session. `session` is the one it would otherwise join."""
        sent = arrival.sent
        start = None if is_ahead(sent, timezone.now()) else sent.started_at
        messages = [{"role": one.role, "content": one.content} for one in sent.messages]
        same_words = erasure.opening == self._opening(messages, sent.summary.outcomes if sent.summary else [])
        same_scope = erasure.scope == sent.reader_notes.scope or arrival.from_spans
        if session.pk:
            return same_scope and start == erasure.started_at != session.started_at
        if not same_scope:
            return same_words and start in (None, erasure.started_at)
        is_its_summary = bool(erasure.message_count) and not sent.messages
        if start is None:
            return same_words or bool(erasure.message_count) != bool(sent.messages)
        if start > erasure.erased_at and start != erasure.started_at:
            # A later span's prompt may repeat the whole conversation.
            return (
                same_words
                if arrival.from_spans
                else is_its_summary and start - erasure.erased_at < _LATE_SUMMARY
            )
        return arrival.from_spans or is_its_summary or is_during(start, erasure.started_at, erasure.ended_at)

    def starting_at(self, moment: datetime, arrival: Arrival) -> QuerySet[Erasure]:
        agent_keys = [self._hash(name) for name, _ in self._names[arrival.agent.pk]]
        return Erasure.objects.filter(agent_key__in=agent_keys, started_at=moment)

    def _keys_of(self, arrival: Arrival) -> list[str]:
        """The erasure keys to look up. For spans, an id is one conversation across all merged agents."""
        names = self._names[arrival.agent.pk]
        own = [name for name, sender in names if arrival.from_spans or sender == arrival.sender]
        return [self._hash(name, arrival.sent.id) for name in own]

    def _opening(self, messages: list[dict[str, str | None]], outcomes: list[str]) -> str:
        said = [one["content"] for one in messages if one["role"] in ("user", "assistant")]
        return self._hash([*said, *outcomes][:1])

    def _hash(self, *parts: object) -> str:
        return hmac.new(self._secret, repr(parts).encode(), "sha256").hexdigest()


def without_copied_opening(arrival: Arrival, erasures: Erasures) -> Arrival:
    """Drop the messages that a resumed log copied from another session, even one since removed."""
    sent, calls = arrival.sent, arrival.sent.reader_notes.model_calls
    start = 0
    while calls and start < len(sent.messages) and (copied := _copied(arrival, start, erasures)):
        start += copied
    if not 0 < start < len(sent.messages):
        return arrival
    messages, spending = sent.messages[start:], Spending()
    started_at = max(_opening_times(messages), default=sent.started_at)
    for call in calls:
        if call.at and started_at and call.at >= started_at:
            spending.add(call.model, call.usage)
    own = spending.as_fields(sent.model or "")
    fields = {"messages": messages, "started_at": started_at, "usage": Usage.model_validate(own["usage"])}
    return replace(arrival, sent=with_cost(sent.model_copy(update=fields | {"model": own["model"]})))


def _copied(arrival: Arrival, start: int, erasures: Erasures) -> int:
    """How many messages from `start` on were copied from another session. A copy keeps their timestamps."""
    sent, rest = arrival.sent, arrival.sent.messages[start:]
    moments = _opening_times(rest)
    agents = {arrival.agent, *map(find_agent, sent.reader_notes.folder_agents)} - {None}
    alike = list(Session.objects.filter(agent__in=agents, started_at__in=moments))
    if any(sent.id in (one.external_id, one.sent_id) for one in alike):
        return 0
    counts = [one.message_count if one.expired_at else _in_common(rest, transcript_of(one)) for one in alike]
    for moment in moments:
        erased = erasures.starting_at(moment, arrival).exclude(pk__in=erasures.under_id_of(arrival))
        counts += erased.values_list("message_count", flat=True)
    return max(counts, default=0)


def _opening_times(messages: Sequence[Message]) -> set[datetime]:
    """The timestamps that may be a session's start: up to its first message that is not the harness's."""
    first = next((at for at, one in enumerate(messages) if one.speaker != "harness"), 0)
    return {one.timestamp for one in messages[: first + 1] if one.timestamp}


def _in_common(messages: Sequence[Message], other: Transcript) -> int:
    """How many of the opening messages are also in the other session.

    One stored by an older release may lack some words in between, but no call and not its first prompt.
    """
    held, count = set(map(_mark, other.messages)), 0
    for at, one in enumerate(messages):
        if _mark(one) in held:
            count = at + 1
        elif one.tool_calls or one.role == "tool" or (not count and one.speaker != "harness"):
            break
    return count


def _mark(message: Message) -> tuple[object, ...]:
    return message.timestamp, message.content, *((call.id, call.arguments) for call in message.tool_calls)

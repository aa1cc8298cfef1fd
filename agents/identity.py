"""Which stored session a record is of. See "Sending twice" in docs/sessions.md."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from agents.joining import ids_like, is_one_run
from agents.models import Agent, Session
from agents.stored import digest_of, title_for, transcript_of
from agents.transcript import Transcript

# Records with one id and other words are of one run only if they start this near to it.
ONE_RUN = timedelta(hours=1)


@dataclass(frozen=True)
class Arrival:
    """An incoming session record, with its agent and sender."""

    sent: Transcript
    agent: Agent
    sender: int | None
    """As in `Session.sender`."""
    from_spans: bool = False


class SessionsById:
    """The stored sessions that have the ids of some records, or were sent with them."""

    def __init__(self, arrivals: Collection[Arrival]) -> None:
        self._by_id: dict[tuple[int, str], list[Session]] = defaultdict(list)
        own = Session.objects.filter(agent__in={one.agent for one in arrivals})
        ids = {one.sent.id for one in arrivals}
        for session in own.filter(external_id__in=ids).union(own.filter(sent_id__in=ids)).order_by("pk"):
            self.add(session)

    def of(self, arrival: Arrival) -> list[Session]:
        return self._by_id[arrival.agent.pk, arrival.sent.id]

    def session_for(self, arrival: Arrival) -> Session:
        """The record's session, or a new and unsaved one. Save the others with its id first."""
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
            (one for one in own if _is_a_copy(sent, one)),  # With its start put right.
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
    """Whether a record that starts at this moment can be of a session with these times."""
    return started_at - moment <= ONE_RUN and moment - max(started_at, ended_at or started_at) <= ONE_RUN


def _is_timely(arrival: Arrival, session: Session) -> bool:
    """Whether a record is near enough in time to belong to this session.

    The ids in spans and in other tools' logs name one conversation, however long it pauses.
    """
    sent = arrival.sent
    if arrival.from_spans or session.from_spans or "format" in sent.metadata or not session.agent.in_fleet:
        return True
    # One that gave no start was dated by its arrival.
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
    """Whether they are a log that was filed under an agent, and that agent's own summary of it.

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

"""Which stored session a record is of. See "Sending twice" in docs/sessions.md."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from agents.joining import ids_like, is_one_run
from agents.models import Agent, Session
from agents.stored import digest_of, transcript_of
from agents.transcript import Transcript


@dataclass(frozen=True)
class Arrival:
    """A record, and who it is from."""

    sent: Transcript
    agent: Agent
    sender: int | None
    """As in `Session.sender`."""
    from_spans: bool = False


class Namesakes:
    """The sessions that have the ids of some records, or were sent with them."""

    def __init__(self, arrivals: Collection[Arrival]) -> None:
        self._by_id: dict[tuple[int, str], list[Session]] = defaultdict(list)
        own = Session.objects.filter(agent__in={one.agent for one in arrivals})
        ids = {one.sent.id for one in arrivals}
        for session in own.filter(external_id__in=ids).union(own.filter(sent_id__in=ids)).order_by("pk"):
            self.add(session)

    def of(self, arrival: Arrival) -> list[Session]:
        return self._by_id[arrival.agent.pk, arrival.sent.id]

    def session_for(self, arrival: Arrival) -> Session:
        """A new one, not yet saved, if none is this record's. The others with its id must have been saved."""
        sent, others = arrival.sent, self.of(arrival)
        for one in others:
            one.agent = arrival.agent
        own = [one for one in others if (one.sender, one.scope) == (arrival.sender, sent.reader_notes.scope)]
        found = own if own == others else [one for one in others if _is_a_copy(sent, one)] or own
        if session := next(iter(found or [one for one in others if _completes(arrival, one)]), None):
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
    own = Session.objects.filter(agent__in=agents)
    taken = {sent_id, *own.filter(sent_id=sent_id).values_list("external_id", flat=True)}
    return next(
        one for one in ids_like(sent_id) if not (one in taken or own.filter(external_id=one).exists())
    )


def _is_a_copy(sent: Transcript, session: Session) -> bool:
    if sent.started_at not in (None, session.started_at):
        return False
    if not session.expired_at:
        return is_one_run(transcript_of(session), sent)
    as_stored = sent.model_copy(update={"id": session.external_id, "started_at": session.started_at})
    return digest_of(as_stored.as_record()) == session.fingerprint


def _completes(arrival: Arrival, session: Session) -> bool:
    """A log that was filed under an agent, and that agent's own summary of it.

    Spans make one conversation of all that merged agents sent under one id.
    """
    if arrival.from_spans and session.from_spans:
        return True
    return (
        session.sender == arrival.sender
        and "" in (session.scope, arrival.sent.reader_notes.scope)
        and bool(session.message_count) != bool(arrival.sent.messages)
    )

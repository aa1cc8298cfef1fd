"""Knowing an erased session when it is sent again, by its times and keyed hashes alone."""

import hmac
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from agents.clocks import is_ahead
from agents.identity import Arrival, is_during
from agents.models import Agent, Alias, Erasure, Session
from agents.roster import folded
from agents.safeguards.models import safeguards
from agents.stored import records_of

# Under another sender's name, as in an export after a merge, only its own words and start give it away.
_OTHER_SENDER = "other"
_LATE_SUMMARY = timedelta(days=1)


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
        """The ids of these records that any erased session had, in one query."""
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
        """Whether this record is of the erased session. `session` is the one that it would otherwise join."""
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
        """The keys to look up. Spans make one conversation of all that merged agents sent by an id."""
        names = self._names[arrival.agent.pk]
        own = [name for name, sender in names if arrival.from_spans or sender == arrival.sender]
        return [self._hash(name, arrival.sent.id) for name in own]

    def _opening(self, messages: list[dict[str, str | None]], outcomes: list[str]) -> str:
        said = [one["content"] for one in messages if one["role"] in ("user", "assistant")]
        return self._hash([*said, *outcomes][:1])

    def _hash(self, *parts: object) -> str:
        return hmac.new(self._secret, repr(parts).encode(), "sha256").hexdigest()

"""Knowing an erased session when it is sent again, by keyed hashes alone."""

import hmac
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from agents.identity import Arrival
from agents.models import Agent, Alias, Erasure, Session
from agents.roster import folded
from agents.safeguards.models import safeguards
from agents.stored import iso, records_of
from agents.transcript import Transcript


class Erasures:
    """Those of some agents' sessions. Each is kept under every name that its sender has had."""

    def __init__(self, agents: Collection[Agent]) -> None:
        self._secret = safeguards().key.encode()
        self._names: dict[int, set[tuple[str, int | None]]] = defaultdict(set)
        for alias in Alias.objects.filter(agent__in=agents):
            self._names[alias.agent_id].add((folded(alias.name), alias.sender))

    def note(self, sessions: Sequence[Session]) -> None:
        """Before they are deleted."""
        Erasure.objects.bulk_create(
            Erasure(
                key=self._hash(name, sent_id),
                scope=session.scope,
                opening=self._opening(record["messages"], (record["summary"] or {}).get("outcomes", [])),
                start=self._hash(name, iso(session.started_at)),
                message_count=session.message_count,
                erased_at=timezone.now(),
            )
            for session, record in zip(sessions, records_of(sessions), strict=True)
            for sent_id in {session.external_id, session.sent_id or session.external_id}
            for name, sender in self._names[session.agent_id]
            if sender == session.sender
        )

    def marked_among(self, arrivals: Collection[Arrival]) -> set[str]:
        """The ids that any erased session had, in one query."""
        ids = {key: one.sent.id for one in arrivals for key in self._keys_of(one)}
        return {ids[key] for key in Erasure.objects.filter(key__in=ids).values_list("key", flat=True)}

    def under_id_of(self, arrival: Arrival) -> QuerySet[Erasure]:
        return Erasure.objects.filter(key__in=self._keys_of(arrival))

    def is_of(self, erasure: Erasure, sent: Transcript, *, is_stored: bool) -> bool:
        """A run that began after the erasing, and with other words, only has the same id."""
        messages = [{"role": one.role, "content": one.content} for one in sent.messages]
        if erasure.opening == self._opening(messages, sent.summary.outcomes if sent.summary else []):
            return True
        began_later = sent.started_at is not None and sent.started_at > erasure.erased_at
        return erasure.scope == sent.reader_notes.scope and not (began_later or is_stored)

    def starting_at(self, moment: datetime, arrival: Arrival) -> QuerySet[Erasure]:
        starts = [self._hash(name, iso(moment)) for name, _ in self._names[arrival.agent.pk]]
        return Erasure.objects.filter(start__in=starts)

    def _keys_of(self, arrival: Arrival) -> list[str]:
        """Spans make one conversation of all that merged agents sent under one id."""
        names = self._names[arrival.agent.pk]
        own = [name for name, sender in names if arrival.from_spans or sender == arrival.sender]
        return [self._hash(name, arrival.sent.id) for name in own]

    def _opening(self, messages: list[dict[str, str | None]], outcomes: list[str]) -> str:
        said = [one["content"] for one in messages if one["role"] in ("user", "assistant")]
        return self._hash([*said, *outcomes][:1])

    def _hash(self, *parts: object) -> str:
        return hmac.new(self._secret, repr(parts).encode(), "sha256").hexdigest()

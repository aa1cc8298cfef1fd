"""What becomes of a session when a late span shows that it has another id, or another agent's name."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, models, transaction
from django.dispatch import Signal

from agents.intake import receive_sessions
from agents.joining import places_of
from agents.models import Agent, Alias, Details, Message, Session
from agents.rescoring import rescore
from agents.signals import session_being_replaced
from agents.spans.models import Origin
from agents.stored import transcript_of
from agents.versions import Replacement, keep_version

# Inside the transaction, for rows that need more than a move. Arguments: `session` and `into`.
session_being_absorbed = Signal()

# Rows that an agent has without anyone having made use of it. Later packages add their own.
BOOKKEEPING: set[type[models.Model]] = {Alias}


def move_ahead(origin: Origin, agent: Agent, session_id: str) -> None:
    """Give a session its new agent and id if free, so that it keeps its URL and all that refers to it."""
    taken = Session.objects.filter(agent=agent, external_id=session_id).exists()
    if taken or Origin.objects.filter(session=origin.session_id).exclude(bundle=origin.bundle_id).exists():
        return
    session_being_replaced.send(Session, session=origin.session)
    # With no real fingerprint, it is stored afresh under that name.
    Session.objects.filter(pk=origin.session_id).update(
        agent=agent, external_id=session_id, sent_id=None, fingerprint="moved"
    )


def absorb(session_pk: int, into: Session) -> None:
    """Remove a session that turned out to be part of another, and hand over whatever refers to it."""
    session = Session.objects.filter(pk=session_pk).first()
    if session is None:
        return
    part = transcript_of(session)
    # Its messages are in the other's spans. Whatever else it was sent joins that one as any record does.
    rest: dict[str, Any] = {
        "agent": into.agent.name,
        "id": into.external_id,
        "started_at": None,
        "ended_at": None,
        "metadata": {},
    }
    messages = transcript_of(into).messages
    places = places_of(part.messages, messages)
    version = None if session.from_spans else keep_version(session, part, places)
    session_being_replaced.send(Session, session=session, replacement=Replacement(messages, places, version))
    if part.summary or part.memory:
        receive_sessions([part.model_copy(update=rest | {"messages": []})], sender=into.sender)
    session_being_absorbed.send(Session, session=session, into=into)
    for field, rows in _references_to(session, ignoring=(Message, Details)):
        for pk in list(rows.values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():  # The other has one of its own.
                rows.filter(pk=pk).update(**{field: into})
    session.delete()
    rescore(Session.objects.filter(pk=into.pk).exclude(state=Session.State.FAILED))


def drop_unused_agents(agents: Iterable[Agent]) -> None:
    """Delete agents that were only named after a service, unless somebody has made use of them."""
    for agent in agents:
        edited = agent.purpose or agent.manager_id or agent.aliases.count() > 1
        if not edited and not any(rows.exists() for _, rows in _references_to(agent, ignoring=BOOKKEEPING)):
            agent.delete()


def _references_to(
    row: models.Model, ignoring: Container[type[models.Model]]
) -> Iterator[tuple[str, models.QuerySet[Any]]]:
    """The rows that refer to this one, found through the schema since their packages cannot be imported."""
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.related_model not in ignoring:
            name = relation.field.name
            yield name, relation.field.model._base_manager.filter(**{name: row})

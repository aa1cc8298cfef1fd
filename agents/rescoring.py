"""Telling the workers that sessions are waiting."""

from functools import partial

from django.db import transaction
from django.db.models import F

from agents.models import Session, SessionQuerySet
from agents.roster import lock_agents
from agents.signals import sessions_waiting


def announce_waiting(agent_pk: int) -> None:
    """Signal, once the transaction commits, that this agent has sessions to score."""
    transaction.on_commit(partial(sessions_waiting.send_robust, Session, agent_pk=agent_pk))


@transaction.atomic
def rescore(sessions: SessionQuerySet) -> None:
    """Have these sessions scored again. Their scores stand until then."""
    sessions = sessions.with_transcript().exclude(state=Session.State.EXEMPT)
    agent_pks = set(sessions.values_list("agent", flat=True).distinct())
    lock_agents(agent_pks)
    sessions.update(state=Session.State.WAITING, version=F("version") + 1, error="")
    for pk in agent_pks:
        announce_waiting(pk)

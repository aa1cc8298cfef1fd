"""What is waiting to be scored, and working it off."""

from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Lock

from django.conf import settings
from django.db.models import Min, Q
from django.utils import timezone

from agents.models import Agent, Session, SessionQuerySet
from agents.spans.bundles import due_bundles, waiting_bundles
from observability.leases import unheld
from observability.scoring.leases import lease_on
from observability.scoring.models import WORDS_ALONE, Lease, Score
from observability.scoring.planning import unindexed
from observability.scoring.replay import replay_next
from observability.scoring.scores import NEW, assess_waiting

# Threads die together. After a death they take turns, or a second would be blamed on all their sessions.
_after_a_death = Lock()


def pending(agent_pks: Collection[int] | None = None) -> int:
    """How many sessions are not yet fully scored, of these agents or of all."""
    waiting = Session.objects.filter(state=Session.State.WAITING)
    due = Score.objects.filter(replay_due=True)
    if agent_pks is not None:
        waiting = waiting.filter(agent__in=agent_pks)
        due = due.filter(unindexed(agent__in=agent_pks))
    # One statement, so that a session passing from one half to the other is never missed by both.
    return waiting.values("pk").union(due.values("pk")).count()


@dataclass(frozen=True)
class Backlog:
    """How much is not yet scored, for a page to say."""

    pending: int
    """Includes the conversations whose spans are not yet a session, which `pending()` leaves out."""
    failed: int
    by_words_alone: bool
    """Some sessions were scored while the embedding model was missing."""


def backlog_of(agent: Agent | None = None) -> Backlog:
    """One agent's backlog, or everyone's. Read it first, or stale figures could pass for finished ones."""
    own = Q(agent=agent) if agent else Q()
    # Counted first, so that spans which become a session meanwhile are never missed by both.
    unassembled = waiting_bundles(agent).count()
    return Backlog(
        pending=unassembled + pending([agent.pk] if agent else None),
        failed=Session.objects.filter(own, state=Session.State.FAILED).count(),
        by_words_alone=Score.objects.filter(own, matcher=WORDS_ALONE).exists(),
    )


def new_sessions() -> SessionQuerySet:
    """Sessions that wait for their first score or have been continued, and not those being rescored."""
    return Session.objects.filter(NEW, state=Session.State.WAITING)


def lag_seconds() -> float:
    """How long the oldest new work has waited, not counting the quiet period or rescoring."""
    stored: datetime | None = new_sessions().aggregate(first=Min("received_at"))["first"]
    traced: datetime | None = due_bundles().aggregate(first=Min("arrived_at"))["first"]
    now, quiet = timezone.now(), timedelta(seconds=settings.QUIET_SECONDS)
    return (now - min(now, stored or now, traced + quiet if traced else now)).total_seconds()


def unscored(sessions: SessionQuerySet) -> SessionQuerySet:
    return sessions.filter(Q(state=Session.State.WAITING) | Q(score__replay_due=True))


def unattended_agents() -> set[int]:
    """Agents with work waiting and no worker at it."""
    waiting = Session.objects.filter(state=Session.State.WAITING).values_list("agent", flat=True)
    due = Score.objects.filter(replay_due=True).values_list("agent", flat=True)
    leased = Lease.objects.exclude(unheld()).values_list("agent", flat=True)
    return set(waiting.union(due)) - set(leased)


def score_next_batch(agent_pk: int) -> bool:
    """Score one batch of an agent's backlog. False if another worker is at it. Safe to run twice at once."""
    with lease_on(agent_pk) as lease:
        if lease:
            with _after_a_death if lease.careful else nullcontext():
                assess_waiting(lease)
                replay_next(lease)
    return lease is not None

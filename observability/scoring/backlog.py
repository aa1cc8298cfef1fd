"""The sessions that wait to be scored: counting them, choosing the next, and refusing more."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Min, Q
from django.utils import timezone

from agents.models import Agent, Alias, Session, SessionQuerySet
from agents.spans.bundles import due_bundles, waiting_bundles
from agents.text import counted
from observability.leases import unheld
from observability.scoring.models import WORDS_ALONE, Lease, Sample, Score, UnsettledSession
from observability.scoring.query_plans import unindexed

BATCH_SESSIONS = 100
# Sessions with something that has never been scored, as against history that is being rescored.
NEW = Q(score=None) | Q(continued_at__isnull=False)

# Within an OpenTelemetry exporter's ten seconds of patience.
WAIT_SECONDS = 5
# Each process counts no more often than this, so a refusal reads no backlog.
RECOUNT_SECONDS = 2
_SMALL_SHARE = 0.01
_TIMES_OVER_FOR_ALL = 2


def pending(agent_pks: Collection[int] | None = None) -> int:
    """How many sessions are not yet fully scored, of these agents or of all."""
    waiting = Session.objects.filter(state=Session.State.WAITING)
    due, unsettled = Score.objects.filter(replay_due=True), UnsettledSession.objects.all()
    if agent_pks is not None:
        waiting = waiting.filter(agent__in=agent_pks)
        due = due.filter(unindexed(agent__in=agent_pks))
        unsettled = unsettled.filter(agent__in=agent_pks)
    # One statement, so that a session passing from one stage to the next is never missed.
    return waiting.values("pk").union(due.values("pk"), unsettled.values("pk")).count()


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


def is_being_rescored(agent_pk: int) -> bool:
    """Whether some of the agent's scores are about to be replaced, as after a change of directives."""
    return Session.objects.filter(agent=agent_pk, state=Session.State.WAITING).exclude(NEW).exists()


def lag_seconds() -> float:
    """How long the oldest new work has waited, not counting the quiet period or rescoring."""
    stored: datetime | None = new_sessions().aggregate(first=Min("received_at"))["first"]
    traced: datetime | None = due_bundles().aggregate(first=Min("arrived_at"))["first"]
    now, quiet = timezone.now(), timedelta(seconds=settings.QUIET_SECONDS)
    return (now - min(now, stored or now, traced + quiet if traced else now)).total_seconds()


def unscored(sessions: SessionQuerySet) -> SessionQuerySet:
    return sessions.filter(
        Q(state=Session.State.WAITING) | Q(score__replay_due=True) | Q(unsettled__isnull=False)
    )


def unattended_agents() -> set[int]:
    """Agents with work waiting and no worker at it."""
    waiting = Session.objects.filter(state=Session.State.WAITING).values_list("agent", flat=True)
    due = Score.objects.filter(replay_due=True).values_list("agent", flat=True)
    leased = Lease.objects.exclude(unheld()).values_list("agent", flat=True)
    return set(waiting.union(due, UnsettledSession.objects.values_list("agent", flat=True))) - set(leased)


def next_batch(agent_pk: int) -> list[Session]:
    """The agent's waiting sessions that are to be scored next: new ones before history.

    Before both go any with an outcome that a manager moved, since similar work is then filed with it.
    """
    waiting = Session.objects.filter(agent=agent_pk, state=Session.State.WAITING).select_related("agent")
    moved = waiting.filter(pk__in=Sample.objects.filter(kind__agent=agent_pk, model="").values("session"))
    batches = (list(some.in_order()[:BATCH_SESSIONS]) for some in (moved, waiting.filter(NEW), waiting))
    return next(filter(None, batches), [])


class BacklogFullError(Exception):
    """Too much waits to be scored, so nothing was stored. The message says whose."""


def refuse_if_full(names: Iterable[str]) -> None:
    """Past the limit, refuse the agents that have a real share of it; past twice the limit, everyone."""
    total, by_name = cache.get_or_set("backlog", _new_work, RECOUNT_SECONDS) or _new_work()
    if total < settings.MAX_BACKLOG:
        return
    advice = f"Nothing was stored. Send it again in {WAIT_SECONDS} seconds."
    for name in names:
        if (own := by_name.get(name, 0)) >= max(1, _SMALL_SHARE * settings.MAX_BACKLOG):
            raise BacklogFullError(f"{name} has {counted(own, 'session')} waiting to be scored. {advice}")
    if total >= _TIMES_OVER_FOR_ALL * settings.MAX_BACKLOG:
        raise BacklogFullError(f"The server has {counted(total, 'session')} waiting to be scored. {advice}")


def _new_work() -> tuple[int, dict[str, int]]:
    """Count new sessions that wait, in all and under every name of each agent. Rescoring does not count."""
    traced = dict(waiting_bundles().values_list("agent_name").annotate(Count("pk")))
    by_agent = Counter(dict(new_sessions().values_list("agent").annotate(Count("pk"))))
    total = by_agent.total() + sum(traced.values())
    if total < settings.MAX_BACKLOG:
        return total, {}
    aliases = dict(Alias.objects.values_list("name", "agent"))
    for name in traced.keys() & aliases.keys():
        by_agent[aliases[name]] += traced[name]
    return total, traced | {name: by_agent[pk] for name, pk in aliases.items() if by_agent[pk]}

"""Bringing outcomes and scores into line with their placements: a few at once, and many by a worker."""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet, Value, prefetch_related_objects

from agents.actions import announce_waiting, lock_agents
from agents.text.values import fingerprint
from observability.scoring.alignment import update_alignment
from observability.scoring.models import Placement, UnsettledSession, Work
from observability.scoring.placements import PlacementResolver
from observability.scoring.signals import settlement_deferred

# In one transaction, for which SQLite's other writers wait.
SESSIONS_AT_ONCE = 400


def settle(
    agent_pk: int,
    placements: Iterable[Placement],
    *,
    being_scored: Collection[int] = (),
    around: Callable[[list[int]], AbstractContextManager[object]] = nullcontext,
) -> None:
    """Apply what has changed for these placements, with the agent locked. No transcript is read.

    `around` encloses the change to the sessions, if they are few enough to be settled at once.
    """
    resolver, placements = PlacementResolver(agent_pk), list(placements)
    for start in range(0, len(placements), SESSIONS_AT_ONCE):  # SQLite refuses a prefetch of 1,000 values.
        prefetch_related_objects(placements[start : start + SESSIONS_AT_ONCE], "directive_set")
    if not (changed := _changed(resolver, placements)):
        return
    work = Work.objects.filter(placement__in=changed).order_by()
    pks = list(work.values_list("session", flat=True).distinct()[: SESSIONS_AT_ONCE + 1])
    if len(pks) <= SESSIONS_AT_ONCE and not UnsettledSession.objects.filter(agent=agent_pk).exists():
        with around(pks):
            _rewrite(resolver, work)
            update_alignment([pk for pk in pks if pk not in being_scored])
        return
    _defer(agent_pk, work)
    settlement_deferred.send(Placement, resolver=resolver, placements=changed)
    if not being_scored:
        settle_next(agent_pk)  # The newest, which pages show as examples.
    announce_waiting(agent_pk)


def _changed(resolver: PlacementResolver, placements: list[Placement]) -> list[Placement]:
    """The placements whose `Work` rows are out of date. Each is marked as applied."""
    # One session can bring thousands of new ones, which have no outcomes yet.
    new = Placement.objects.filter(kind__agent=resolver.agent_pk, applied="")
    unused = new.filter(~Exists(Work.objects.filter(placement=OuterRef("pk"))))
    idle = set(unused.values_list("pk", flat=True)) if placements else set()
    changed = []
    for placement in placements:
        applied = fingerprint([resolver.columns(placement, requested=asked) for asked in (None, True)])
        if applied != placement.applied or placement.pk in idle:
            placement.applied = applied
            changed.append(placement)
    Placement.objects.bulk_update(changed, ["applied"], 200)
    return [placement for placement in changed if placement.pk not in idle]


def _defer(agent_pk: int, work: QuerySet[Work]) -> None:
    rows, params = work.values_list("session", "started_at", Value(agent_pk)).query.sql_with_params()
    table = f"{UnsettledSession._meta.db_table} (session_id, started_at, agent_id)"
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} {rows} ON CONFLICT DO NOTHING", params)


def settle_next(agent_pk: int) -> None:
    """Settle the newest of the agent's sessions that wait for it, as its rulings stand now."""
    waiting = UnsettledSession.objects.filter(agent=agent_pk).order_by("-started_at")
    if not waiting.exists():
        return
    with transaction.atomic():
        lock_agents([agent_pk])
        pks = list(waiting.values_list("pk", flat=True)[:SESSIONS_AT_ONCE])
        _rewrite(PlacementResolver(agent_pk), Work.objects.filter(session__in=pks))
        update_alignment(pks, deferred=True)
        UnsettledSession.objects.filter(pk__in=pks).delete()


def _rewrite(resolver: PlacementResolver, work: QuerySet[Work]) -> None:
    columns, changed = cache(resolver.columns), []
    for row in work.select_related("placement").prefetch_related("placement__directive_set"):
        wanted = columns(row.placement, requested=row.requested) if row.placement else {}
        if any(getattr(row, name) != value for name, value in wanted.items()):
            vars(row).update(wanted)
            changed.append(row)
    fields = ["status", "matches", "directive", "ruling"]
    Work.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)

"""Carrying a change to some sessions over to the stored tallies, where it would leave many days stale."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.db.models import IntegerField, Max, Min, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils import timezone

from agents.models import Agent
from observability.results.models import DailyTotal, WorkTotal
from observability.results.selections import merge_rows
from observability.results.tallies import COVERAGE, PARTS, RESULTS, SESSIONS, WORK, Row, Tally, grouped
from observability.scoring.models import Placement, Work
from observability.scoring.placements import PlacementResolver

_TALLIES = (SESSIONS, *PARTS)
# Statuses of work that are also figures of `SESSIONS`, which count the sessions with such work.
_STATUSES = ("unmatched", "unsure", "unassessed")


@contextmanager
def adjusting(agent_pk: int, session_pks: Collection[int]) -> Iterator[None]:
    """Adjust the tallies by what the block changes in these sessions. Hold the agent's lock.

    Sums come out exact. A least or a greatest can stay too wide, until a worker has counted the day again.
    """
    days = DailyTotal.objects.filter(agent=agent_pk)
    usable = set(days.exclude(DailyTotal.UNUSABLE).values_list("day", flat=True))

    def count(tally: Tally) -> list[Row]:
        rows = tally.rows(Q(pk__in=session_pks))
        counted = grouped(rows, {key: key for key in ("day", *tally.keys)}, tally.figures)
        return [row for row in counted if row["day"] in usable]

    before = [count(tally) for tally in _TALLIES]
    yield
    for tally, old in zip(_TALLIES, before, strict=True):
        _replace(tally, agent_pk, old, count(tally))
    days.filter(day__in=usable).exclude(stale_since=None).update(adjusted=True)


def estimate(resolver: PlacementResolver, placements: Iterable[Placement]) -> None:
    """Move these placements' work in the tallies, reading no session. Hold the agent's lock.

    Counts of outcomes come out exact, and so do those of sessions that did one kind of work. Flags and
    charts stay as they are. The days are counted again once their sessions are settled.
    """
    agent_pk, by_pk, columns = resolver.agent_pk, {one.pk: one for one in placements}, cache(resolver.columns)
    old = list(
        WorkTotal.objects.filter(agent=agent_pk, placement__in=by_pk).values("day", *WORK.keys, *WORK.figures)
    )
    new = []
    for row in old:
        now = columns(by_pk[row["placement"]], requested=2 * row["asked"] > row["sessions"])
        new.append(
            row | {"status": now["status"], "directive": now["directive_id"], "ruling": now["ruling_id"]}
        )
    _replace(WORK, agent_pk, old, merge_rows(WORK, new, "day", *WORK.keys))
    _replace(COVERAGE, agent_pk, _coverage_in(old), _coverage_in(new))
    _replace(SESSIONS, agent_pk, _totals_in(old), _totals_in(new))
    days, moved = DailyTotal.objects.filter(agent=agent_pk), Q(day__in={row["day"] for row in old})
    days.filter(moved).exclude(DailyTotal.UNUSABLE).update(
        adjusted=True, **{name: _bounded(name) for name in _STATUSES}
    )
    days.filter(moved | DailyTotal.UNUSABLE).update(stale_since=timezone.now(), estimated=True)


def _bounded(status: str) -> Least:
    """A day's sessions with such work are at least those of its commonest kind, and at most all."""
    kinds = WorkTotal.objects.filter(agent=OuterRef("agent"), day=OuterRef("day"), status=status)
    commonest = Coalesce(Subquery(kinds.order_by("-sessions").values("sessions")[:1]), 0)
    return Least(Greatest(status, commonest), "sessions", output_field=IntegerField())


def has_estimates(agent: Agent | None) -> bool:
    """Whether any figure of this agent, or of any, has yet to be counted again."""
    days = DailyTotal.objects.filter(stale_since__isnull=False, estimated=True)
    return (days.filter(agent=agent) if agent else days).exists()


def _coverage_in(work: list[Row]) -> list[Row]:
    matched = (row for row in work if row["status"] == Work.Status.MATCHED)
    rows = ({name: row[name] for name in ("day", "directive", *RESULTS)} for row in matched)
    return merge_rows(COVERAGE, rows, "day", "directive")


def _totals_in(work: list[Row]) -> list[Row]:
    """What these rows of `WORK` add to their days."""
    rows = []
    for row in work:
        is_served = row["status"] in (Work.Status.MATCHED, Work.Status.ACCEPTED)
        is_unmatched = row["status"] == Work.Status.UNMATCHED
        figures = {
            "outcomes": row["outcomes"] * (is_served or is_unmatched),
            "served": row["outcomes"] * is_served,
            "unassigned_cost": (row["cost"] or 0) * is_unmatched,
            **{name: row["sessions"] * (row["status"] == name) for name in _STATUSES},
        }
        rows.append({"day": row["day"], **figures})
    return merge_rows(SESSIONS, rows, "day")


def _replace(tally: Tally, agent_pk: int, old: list[Row], new: list[Row]) -> None:
    keys, table = ("day", *tally.keys), tally.table._default_manager

    def key_of(row: Row) -> tuple[Any, ...]:
        return tuple(row[name] for name in keys)

    was, now = ({key_of(row): row for row in rows} for rows in (old, new))
    if not (changed := {key for key in {*was, *now} if was.get(key) != now.get(key)}):
        return
    of_days = table.filter(agent=agent_pk, day__in={key[0] for key in changed})
    pks = [row["pk"] for row in of_days.values("pk", *keys) if key_of(row) in changed]
    sums = [name for name, figure in tally.figures.items() if not isinstance(figure, Min | Max)]
    parts = [
        *table.filter(pk__in=pks).values(),
        *(now[key] for key in changed & now.keys()),
        *(
            was[key] | {name: was[key][name] and -was[key][name] for name in sums if name in was[key]}
            for key in changed & was.keys()
        ),
    ]
    rows = merge_rows(tally, [{**row, "agent_id": agent_pk} for row in parts], *keys)
    for row in rows:  # An estimate can take away more than was there.
        row |= {name: 0 for name in sums if isinstance(row[name], int) and row[name] < 0}
    table.filter(pk__in=pks).delete()
    table.bulk_create(tally.table(**row) for row in rows if row["sessions"])

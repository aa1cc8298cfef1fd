"""Carrying a change to a few sessions over to the stored tallies, where it would leave many days stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, Min, Q, QuerySet

from observability.results.models import DailyTotal
from observability.results.selections import joined
from observability.results.tallies import PARTS, SESSIONS, Row, Tally, grouped

_TALLIES = (SESSIONS, *PARTS)


@contextmanager
def adjusting(agent_pk: int, session_pks: QuerySet[Any]) -> Iterator[None]:
    """Around a change to just these sessions, with their agent locked.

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
            was[key] | {name: was[key][name] and -was[key][name] for name in sums}
            for key in changed & was.keys()
        ),
    ]
    own = [{**row, "agent_id": agent_pk} for row in parts]
    table.filter(pk__in=pks).delete()
    table.bulk_create(tally.table(**row) for row in joined(tally, own, *keys) if row["sessions"])

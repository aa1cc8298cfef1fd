"""Keeping the tallies and comparisons current: marking days stale, and counting them again."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from datetime import UTC, date, datetime, timedelta

from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone

from agents.actions import lock_agents
from agents.models import CustomScore, Session
from observability.accounts.activity import Author, Topic, log_activity
from observability.analysis.comparisons import (
    ChangeComparison,
    compare_changes,
    unexplained_shifts,
    with_their_causes,
)
from observability.results.comparisons import MeasureHistory, history_of, one_in_around, reach
from observability.results.models import Comparison, DailyTotal, ScoreDirection
from observability.results.selections import DAY, day_of, midnight
from observability.results.signals import results_compared
from observability.results.tallies import PARTS, SESSIONS, grouped
from observability.scoring.backlog import pending
from observability.scoring.models import UnsettledSession

# Of a long history, so many days are counted and compared in one go, and stored in one transaction.
_DAYS_AT_ONCE = 30
# An agent with a backlog is left until that is scored, but for no longer than this.
_LONGEST_WAIT = timedelta(minutes=5)


def mark_stale(sessions: Iterable[tuple[int, datetime]]) -> None:
    """Mark days stale, given pairs of an agent and a session's start. Hold the agents' locks."""
    if days := {(agent_pk, day_of(moment)) for agent_pk, moment in sessions}:
        now = timezone.now()
        DailyTotal.objects.bulk_create(
            [DailyTotal(agent_id=agent_pk, day=day, stale_since=now) for agent_pk, day in days],
            update_conflicts=True,
            unique_fields=["agent", "day"],
            update_fields=["stale_since", "adjusted"],
        )


def mark_all_stale(agent_pk: int) -> None:
    """Have all of an agent's days counted and compared again. Hold its lock."""
    days = Session.objects.filter(agent=agent_pk).datetimes("started_at", "day", tzinfo=UTC)
    mark_stale((agent_pk, day) for day in days)


def refresh_results(agent_pks: Collection[int] | None = None, *, seconds: float = math.inf) -> None:
    """Recount and compare stale days, the longest-waiting agent first, until the time is up."""
    deadline = time.monotonic() + seconds
    stale = DailyTotal.objects.filter(stale_since__isnull=False)
    stale = stale if agent_pks is None else stale.filter(agent__in=agent_pks)
    for agent_pk, _ in stale.values_list("agent").annotate(since=Min("counted_at")).order_by("since"):
        lately = DailyTotal.objects.filter(agent=agent_pk, counted_at__gt=timezone.now() - _LONGEST_WAIT)
        if pending([agent_pk]) and lately.exists():
            continue
        days = list(stale.filter(agent=agent_pk).order_by("-day"))
        if UnsettledSession.objects.filter(agent=agent_pk).exists():  # Counting would take a ruling back.
            days = [one for one in days if not one.estimated]
        for start in range(0, len(days), _DAYS_AT_ONCE):
            if time.monotonic() > deadline:
                return
            _refresh(agent_pk, days[start : start + _DAYS_AT_ONCE])


def _refresh(agent_pk: int, days: list[DailyTotal]) -> None:
    """Recount and compare these days. One that changes meanwhile stays stale, and so is compared again."""
    first, last = midnight(days[-1].day), midnight(days[0].day) + DAY
    one_in = one_in_around(agent_pk, first, last)
    own = Session.objects.filter(agent=agent_pk).sample(one_in)
    affected = reach(own, first, -1), reach(own, last, 1)
    history = history_of(agent_pk, own, reach(own, first, -2), reach(own, last, 2))
    stored = Comparison.objects.filter(agent=agent_pk)
    found = _comparisons(history, affected, list(stored.exclude(at__range=affected)))
    recount = Recount(agent_pk, days)
    with transaction.atomic():
        lock_agents([agent_pk])
        rows = DailyTotal.objects.filter(agent=agent_pk, pk__in=[one.pk for one in days])
        if not rows.update(counted_at=timezone.now()):  # Its agent has been erased or merged.
            return
        recount.store()
        stored.filter(at__range=affected).delete()
        Comparison.objects.bulk_create(_row(agent_pk, history, one, one_in) for one in found)
        results_compared.send(Comparison, agent_pk=agent_pk)


class Recount:
    """A new count of every tally for some stale days, made outside the transaction that stores it."""

    def __init__(self, agent_pk: int, days: Collection[DailyTotal]) -> None:
        self.agent_pk, self.days = agent_pk, days
        own = Q(agent=agent_pk)
        spans = (
            own & Q(started_at__gte=midnight(one.day), started_at__lt=midnight(one.day + DAY)) for one in days
        )
        within = Q(*spans, _connector=Q.OR)
        self._totals, *self._parts = (
            grouped(one.rows(within), {key: key for key in ("day", *one.keys)}, one.figures)
            for one in (SESSIONS, *PARTS)
        )

    def store(self) -> None:
        """Store the counts, with the agent locked. A day that has changed meanwhile stays stale."""
        totals, days = {row["day"]: row for row in self._totals}, set[date]()
        for one in self.days:
            same = DailyTotal.objects.filter(pk=one.pk, stale_since=one.stale_since)
            row = totals.get(one.day)
            if same.update(**row, stale_since=None, estimated=False) if row else same.delete()[0]:
                days.add(one.day)
        for tally, rows in zip(PARTS, self._parts, strict=True):
            table = tally.table._default_manager
            table.filter(agent=self.agent_pk, day__in=days).delete()
            table.bulk_create(
                tally.table(agent_id=self.agent_pk, **row) for row in rows if row["day"] in days
            )


def _comparisons(
    history: MeasureHistory, affected: tuple[datetime, datetime], others: list[Comparison]
) -> list[ChangeComparison]:
    """Find the comparisons in the affected time. `others` are the agent's from before and after it."""
    series, starts = history.series, history.starts
    places = range(bisect_left(starts, affected[0]), bisect_right(starts, affected[1]))
    known = [one for one in compare_changes(series, history.changes) if one.split in places]
    claims = [
        *((one.split, one.finding.verdict) for one in known),
        *(
            (bisect_left(starts, one.at), one.verdict)
            for one in others
            if starts and starts[0] <= one.at <= starts[-1]
        ),
    ]
    shifts = unexplained_shifts(series, places, claims)
    falls = [split for split, verdict in claims if verdict == "worse"]
    falls += [one.split for one in shifts if one.finding.verdict == "worse"]
    # A rise with no cause is news only as a recovery.
    shifts = [
        one
        for one in shifts
        if any(split <= one.split for split in falls)
        or any(each.verdict == "changed" for each in one.finding.differences)
    ]
    return with_their_causes(series, known, shifts)


def _row(agent_pk: int, history: MeasureHistory, found: ChangeComparison, one_in: int) -> Comparison:
    return Comparison(
        agent_id=agent_pk,
        start=history.starts[found.start],
        at=history.starts[found.split],
        end=history.starts[found.end - 1] + timedelta.resolution,
        changes=[[one.what, one.old, one.new] for one in found.changes],
        verdict=found.finding.verdict,
        one_in=one_in,
        sessions_before=found.split - found.start,
        sessions_after=found.end - found.split,
        differences=[
            one.model_dump() | {"label": history.labels[one.measure]} for one in found.finding.differences
        ],
    )


@transaction.atomic
def set_score_direction(name: str, better: str, *, by: Author) -> ScoreDirection:
    """Record which way a score is better. Every agent that has this score is compared again."""
    scored = CustomScore.objects.filter(name=name)
    agent_pks = list(scored.values_list("session__agent", flat=True).order_by().distinct())
    lock_agents(agent_pks)
    direction, _ = ScoreDirection.objects.update_or_create(name=name, defaults={"better": better})
    for agent_pk in agent_pks:
        mark_all_stale(agent_pk)
    log_activity(by, f"said that {direction}", Topic.AGENTS)
    return direction

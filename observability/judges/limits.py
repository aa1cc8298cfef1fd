"""Each judge's own daily limits, and its pause after failures."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from observability.judges.models import Call, Judge
from observability.llm.budget import today

FAILURES_TO_PAUSE = 5
PAUSE = timedelta(minutes=10)


@dataclass
class JudgeSpend:
    """What one judge has spent, to hold against its own daily limits."""

    usd: float = 0
    calls: int = 0
    """The number of attempts, whether or not they were answered."""
    unpriced: int = 0
    """Answered calls whose cost is unknown, and so is not in `usd`."""

    def allows(self, judge: Judge, estimate: float | None) -> bool:
        return self.calls < judge.daily_calls and self.usd + (estimate or 0) <= judge.daily_budget_usd


def spent(days: int = 1) -> dict[int, JudgeSpend]:
    """What each judge has spent over today and the days before it."""
    since = datetime.combine(today() - timedelta(days=days - 1), datetime.min.time(), UTC)
    calls = Call.objects.filter(judge__in=Judge.objects.all(), started_at__gte=since)
    unpriced = Count("pk", filter=Q(cost_usd=None, state=Call.State.ANSWERED))
    rows = calls.values_list("judge").annotate(Sum("cost_usd", default=0), Count("pk"), unpriced=unpriced)
    return {judge_pk: JudgeSpend(*figures) for judge_pk, *figures in rows}


def is_paused(judge: Judge) -> bool:
    return judge.failures_in_a_row >= FAILURES_TO_PAUSE


def is_backing_off(judge: Judge) -> bool:
    """Whether a paused judge must wait. It makes one call now and then, to see if the provider is back."""
    has_just_failed = judge.last_failed_at is not None and timezone.now() < judge.last_failed_at + PAUSE
    return is_paused(judge) and (has_just_failed or judge.calls.filter(state=Call.State.RUNNING).exists())


def note_failure(judges: QuerySet[Judge], *, pause: bool) -> None:
    count = FAILURES_TO_PAUSE if pause else 1
    judges.update(failures_in_a_row=F("failures_in_a_row") + count, last_failed_at=timezone.now())


def resume(judges: QuerySet[Judge]) -> None:
    judges.filter(failures_in_a_row__gt=0).update(failures_in_a_row=0)

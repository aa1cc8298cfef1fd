"""What judges have spent, and whether they may spend more."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Count, Q, Sum
from django.utils import timezone

from observability.judges.models import Call, Judge


@dataclass
class Spend:
    usd: float = 0
    calls: int = 0
    """Attempts, whether or not they were answered."""
    unpriced: int = 0
    """Answered calls whose cost is unknown, and so is not in `usd`."""

    def allows(self, judge: Judge, estimate: float | None) -> bool:
        return self.calls < judge.daily_calls and self.usd + (estimate or 0) <= judge.daily_budget_usd

    def add(self, estimate: float | None) -> None:
        self.usd += estimate or 0
        self.calls += 1


def spent(days: int = 1) -> dict[int, Spend]:
    """By judge, over today and the days before it. Days turn at midnight UTC, whoever is looking."""
    today = datetime.combine(timezone.now().astimezone(UTC).date(), datetime.min.time(), UTC)
    calls = Call.objects.filter(
        judge__in=Judge.objects.all(), started_at__gte=today - timedelta(days=days - 1)
    )
    unpriced = Count("pk", filter=Q(cost_usd=None, state=Call.State.ANSWERED))
    rows = calls.values_list("judge").annotate(Sum("cost_usd", default=0), Count("pk"), unpriced=unpriced)
    return {judge_pk: Spend(*figures) for judge_pk, *figures in rows}

"""What an agent's Overview and Work pages show of its results."""

from datetime import UTC, datetime
from typing import Any

from agents.models import Agent, Session
from observability.dashboard.periods import Period
from observability.results.records import Compared
from observability.results.scores import score_means
from observability.results.targets import WEEKS_OF_TREND, targets_of
from observability.results.totals import totals_between

COMPARISONS_SHOWN = 6
_ALL_TIME = datetime(1900, 1, 1, tzinfo=UTC), datetime(3100, 1, 1, tzinfo=UTC)


def results_card(agent: Agent, period: Period | None) -> dict[str, Any]:
    start, end = (period.start, period.end) if period else _ALL_TIME
    sessions = Session.objects.filter(agent=agent, started_at__gte=start, started_at__lt=end)
    compared = agent.comparisons.filter(end__gt=start, at__lt=end).reverse()[:COMPARISONS_SHOWN]
    return {
        "totals": totals_between([agent.pk], start, end)[agent.pk],
        "scores": score_means(sessions),
        "targets": list(targets_of([agent.pk], weeks=WEEKS_OF_TREND).values()),
        "comparisons": list(map(Compared.model_validate, compared)),
    }

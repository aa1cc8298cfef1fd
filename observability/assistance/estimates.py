"""What assistance would cost, from the prompts that this installation's own sessions would make."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import timezone

from agents.models import Agent, Session
from observability.analysis.second_opinion import Doubts
from observability.assistance.actions import in_doubt
from observability.assistance.backlog import Backlog
from observability.llm import Prompt, expected_usage
from observability.scoring.planning import unindexed
from observability.scoring.referrals import RECENT

_SAMPLE = 10
_MOST_READ = 2000


@dataclass(frozen=True)
class Estimate:
    """What some calls would cost, scaled up from the prompts that this installation's own rows would make."""

    calls: int
    tokens: int
    usd: float | None

    @classmethod
    def scaled(cls, model: str, sample: Sequence[Prompt], by: float) -> "Estimate":
        usage = expected_usage(model, sample)
        usd = usage.cost_usd if sample else 0
        return cls(round(len(sample) * by), round((usage.tokens or 0) * by), usd and usd * by)


def estimates(model: str) -> tuple[Estimate, Estimate]:
    """Two estimates: once for today's tools, kinds and directives, and for a week like the last."""
    agents = Agent.objects.filter(exclusions=None)
    backlogs = [Backlog(agent) for agent in agents.order_by("-pk")[:_SAMPLE]]
    once = [one.prompt for own in backlogs for one in (*own.tools(), *own.drafts(), *own.matches())]
    latest = Session.objects.order_by("-pk").values("pk")[:_MOST_READ]
    doubtful = in_doubt().filter(unindexed(agent__in=agents), pk__in=latest)
    in_a_week = Session.objects.filter(started_at__gt=timezone.now() - RECENT).count()
    weekly = [
        Backlog(one.agent).session(one, Doubts(ending=True)).prompt
        for one in doubtful.select_related("agent").newest_first()[:_SAMPLE]
    ]
    return (
        Estimate.scaled(model, once, agents.count() / max(1, len(backlogs))),
        Estimate.scaled(
            model, weekly, doubtful.count() * max(1, in_a_week / _MOST_READ) / max(1, len(weekly))
        ),
    )

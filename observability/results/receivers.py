"""Marking days stale when their sessions or directives change."""

from collections.abc import Iterable
from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from agents.signals import sessions_changed
from agents.spans.assembly import DERIVED_MODELS
from directives.models import Directive
from directives.signals import score_target_changed
from observability.results.actions import mark_all_stale, mark_stale
from observability.results.adjustments import estimate
from observability.results.models import Comparison, DailyTotal
from observability.results.selections import day_of
from observability.results.tallies import PARTS
from observability.scoring.models import Placement
from observability.scoring.placements import PlacementResolver
from observability.scoring.signals import settlement_deferred

DERIVED_MODELS.update((Comparison, DailyTotal, *(tally.table for tally in PARTS)))


@receiver(sessions_changed)
def _mark_their_days(sessions: Iterable[Any], deferred: bool = False, **_: Any) -> None:
    starts = [(one.agent_id, one.started_at) for one in sessions]
    if deferred:
        estimated = DailyTotal.objects.filter(agent__in={pk for pk, _ in starts}, estimated=True)
        ahead = set(estimated.values_list("agent", "day"))
        starts = [(pk, at) for pk, at in starts if (pk, day_of(at)) not in ahead]
    mark_stale(starts)


@receiver(settlement_deferred)
def _estimate_their_days(resolver: PlacementResolver, placements: Iterable[Placement], **_: Any) -> None:
    estimate(resolver, placements)


@receiver(post_delete, sender=Directive)
def _mark_every_day(instance: Directive, **_: Any) -> None:
    DailyTotal.objects.filter(agent=instance.agent_id).update(stale_since=timezone.now(), adjusted=False)


@receiver(score_target_changed)
def _compare_again(agent_pk: int, **_: Any) -> None:
    mark_all_stale(agent_pk)

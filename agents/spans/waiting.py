"""Which bundles hold spans that are not yet in a session, and when they fall due."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from agents.models import Agent
from agents.spans.models import Bundle

# A conversation that never falls quiet is scored as far as it has got after this long.
_LEAST_PATIENCE = timedelta(minutes=10)
_QUIET_PERIODS_OF_PATIENCE = 5


def waiting_bundles(agent: Agent | None = None) -> QuerySet[Bundle]:
    """Bundles with spans not yet in a session: all, or one agent's as far as can be told before assembly."""
    waiting = Bundle.objects.filter(waiting_since__isnull=False)
    return waiting.filter(agent_name__in=agent.aliases.values("name")) if agent else waiting


def due_bundles() -> QuerySet[Bundle]:
    now, quiet = timezone.now(), timedelta(seconds=settings.QUIET_SECONDS)
    patience = max(_LEAST_PATIENCE, _QUIET_PERIODS_OF_PATIENCE * quiet)
    return waiting_bundles().filter(Q(arrived_at__lte=now - quiet) | Q(waiting_since__lte=now - patience))

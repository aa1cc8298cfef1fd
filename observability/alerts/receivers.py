from typing import Any

from django.dispatch import receiver

from observability.alerts.actions import alert_on_flags, alert_on_worsening
from observability.results.signals import results_compared
from observability.scoring.models import FlagQuerySet
from observability.scoring.signals import flags_raised


@receiver(flags_raised)
def _alert(flags: FlagQuerySet, **_: Any) -> None:
    alert_on_flags(flags)


@receiver(results_compared)
def _alert_if_worse(agent_pk: int, **_: Any) -> None:
    alert_on_worsening(agent_pk)

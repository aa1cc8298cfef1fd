from typing import Any

from django.dispatch import receiver

from observability.alerts.raising import alert_on_flags
from observability.scoring.models import FlagQuerySet
from observability.scoring.signals import flags_raised


@receiver(flags_raised)
def _alert(flags: FlagQuerySet, **_: Any) -> None:
    alert_on_flags(flags)

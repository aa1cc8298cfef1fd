"""Spans are kept for as long as a session made from them is, so that a late one can still join it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from agents.spans.locks import lock_links
from agents.spans.models import Bundle, Origin

# How long spans with nothing to do with a model wait for one that has.
IDLE_TIME = timedelta(hours=1)

_BUNDLES_AT_ONCE = 5000


def drop_idle_bundles() -> None:
    idle = Bundle.objects.filter(makes_sessions=False, created_at__lt=timezone.now() - IDLE_TIME)
    if idle.exists():
        with transaction.atomic():
            lock_links()
            Bundle.objects.filter(pk__in=list(idle.values_list("pk", flat=True)[:_BUNDLES_AT_ONCE])).delete()


@receiver(post_delete, sender=Origin)
def _drop_with_last_session(instance: Origin, origin: Any, **_: Any) -> None:
    """Delete a bundle with its last session. Until then it is kept, so that a late span can join."""
    if getattr(origin, "model", None) is not Origin:  # Assembly only exchanges one origin for another.
        Bundle.objects.filter(pk=instance.bundle_id, origins=None, waiting_since=None).delete()

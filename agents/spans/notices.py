"""Agents whose spans come without their messages, and how to switch those on."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from agents.readers.otlp.libraries import SWITCHES
from agents.spans.models import Bundle

RECENT = timedelta(days=7)


@dataclass(frozen=True)
class ContentNotice:
    agent_name: str
    library: str
    switch: str


def content_notices() -> list[ContentNotice]:
    """One shows from the first model span without text, until a later conversation has some."""
    textless = Bundle.objects.filter(has_text=False, arrived_at__gte=timezone.now() - RECENT).exclude(
        library=""
    )
    latest = list(textless.values_list("agent_name", "library").annotate(Max("pk")).order_by("agent_name"))
    if not latest:
        return []
    since = Bundle.objects.filter(has_text=True, pk__gt=min(pk for _, _, pk in latest))
    since = since.filter(agent_name__in={name for name, _, _ in latest})
    mended = {
        (name, library): pk
        for name, library, pk in since.values_list("agent_name", "library").annotate(Max("pk"))
    }
    return [
        ContentNotice(name, library, SWITCHES[library])
        for name, library, pk in latest
        if mended.get((name, library), 0) < pk
    ]

"""Notices about agents whose spans come without their messages, or make no session at all."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from agents.actions import find_agent
from agents.models import Details
from agents.readers.otlp.conventions import SWITCHES
from agents.spans.bundles import waiting_bundles
from agents.spans.models import Bundle

RECENT = timedelta(days=7)
_MOST_SENDERS = 20
_RECENT_SESSIONS = 500


@dataclass(frozen=True)
class ContentNotice:
    """An agent whose spans lack text, with its library and the setting that would record it."""

    agent_name: str
    library: str
    switch: str


def content_notices() -> list[ContentNotice]:
    """The current notices. One shows from the first model span without text until a later one has some."""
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


def senders_without_sessions() -> list[str]:
    """The senders that have sent no model spans at all. Most agents' apps send a mix of spans."""
    idle = Bundle.objects.filter(makes_sessions=False).values_list("agent_name", flat=True)
    names = [name for name in idle.distinct().order_by("agent_name")[:_MOST_SENDERS] if not _has_worked(name)]
    if not names:
        return []
    # Under a manager's token such spans go by their service's name, and its sessions may go by an agent's.
    recent = Details.objects.filter(session__from_spans=True).order_by("-pk")[:_RECENT_SESSIONS]
    services = list(recent.values_list("record__metadata__service", flat=True))
    return [name for name in names if name not in services]


def _has_worked(name: str) -> bool:
    agent = find_agent(name)
    has_sessions = agent is not None and agent.sessions.filter(from_spans=True).exists()
    return has_sessions or waiting_bundles().filter(agent_name=name).exists()

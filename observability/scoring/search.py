"""Narrowing a list of sessions, the same way for pages and the API."""

from django.db.models import Exists, OuterRef, Q

from agents.models import Message, SessionQuerySet
from agents.text import storable
from observability.scoring.models import Flag, Work


def mentioning(sessions: SessionQuerySet, words: str) -> SessionQuerySet:
    words = storable(words).strip()
    in_work = Work.objects.filter(session=OuterRef("pk"), text__icontains=words)
    in_messages = Message.objects.filter(session=OuterRef("pk"), content__icontains=words)
    return sessions.filter(
        Q(title__icontains=words) | Q(external_id=words) | Exists(in_work) | Exists(in_messages)
    )


def flagged(sessions: SessionQuerySet, wanted: bool) -> SessionQuerySet:
    """Those with, or without, a flag that is open or confirmed."""
    flags = Flag.objects.standing().filter(session=OuterRef("pk")).exclude(state=Flag.State.DISMISSED)
    return sessions.filter(Exists(flags) if wanted else ~Exists(flags))

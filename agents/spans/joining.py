"""Making one bundle of several, when a span or a merge of agents ties them together."""

from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from agents.models import Agent
from agents.signals import agents_being_merged
from agents.spans.locks import hold_bundles, lock_links
from agents.spans.models import Bundle, Link, Origin, Packet

CHANGING = ("agent_name", "makes_sessions", "library", "has_text", "arrived_at", "waiting_since")


def join(pks: list[int], homes: dict[int, Bundle]) -> Bundle:
    """Make these bundles one, and have `homes` lead from each of them to it."""
    home, others = homes[pks[0]], set(pks[1:])
    if others:
        for pk in others:
            take_on(home, homes[pk])
        for model in (Link, Packet, Origin):
            model.objects.filter(bundle__in=others).update(bundle=home)
        Bundle.objects.filter(pk__in=others).delete()
        homes.update({pk: home for pk, bundle in homes.items() if bundle.pk in others})
    return home


def take_on(home: Bundle, other: Bundle) -> None:
    if not home.makes_sessions:
        home.agent_name = other.agent_name
    home.makes_sessions |= other.makes_sessions
    home.library, home.has_text = home.library or other.library, home.has_text or other.has_text
    home.arrived_at = timezone.now()
    if home.makes_sessions:
        home.waiting_since = min(filter(None, (home.waiting_since, other.waiting_since, home.arrived_at)))


@receiver(agents_being_merged)
def _join_shared_ids(source: Agent, target: Agent, **_: Any) -> None:
    """Join merged agents' bundles: an id that both sent now names one conversation, assembled afresh."""
    lock_links()
    # All of them, since assembly takes its bundles' locks before their agents'.
    homes = hold_bundles(Bundle.objects.filter(owner__in=[source, target]).values_list("pk", flat=True))
    shared = Link.objects.filter(owner=source, key__in=Link.objects.filter(owner=target).values("key"))
    kept = Link.objects.filter(owner=target, key__in=shared.values("key"))
    twins = dict(kept.values_list("key", "bundle"))
    for key, pk in list(shared.values_list("key", "bundle")):
        if len(pks := {homes[pk].pk, homes[twins[key]].pk}) > 1:
            join(sorted(pks), homes).save(update_fields=CHANGING)
    shared.delete()

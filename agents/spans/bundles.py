"""Locking, joining, packing and expiring bundles of spans, and finding those due for assembly."""

import json
import zlib
from collections.abc import Iterable, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from agents.models import Agent
from agents.readers.otlp.steps import SpanMessage, SpanToolCall, Step
from agents.signals import agents_being_merged
from agents.spans.models import Bundle, Link, Origin, Packet

_LINKS_LOCK = 0x4F544C50


# A conversation that never falls quiet is scored as far as it has got after this long.
_LEAST_PATIENCE = timedelta(minutes=10)
_QUIET_PERIODS_OF_PATIENCE = 5


CHANGING = ("agent_name", "makes_sessions", "library", "has_text", "arrived_at", "waiting_since")


# How long spans unrelated to any model call are kept, waiting for one that is related.
IDLE_TIME = timedelta(hours=1)

_BUNDLES_AT_ONCE = 5000


# Stored rows depend on this order, so a new field goes last.
_FIELDS = (
    *("trace", "id", "parent", "kind", "start", "end", "failed", "session", "agent", "service", "library"),
    *("model", "input_tokens", "output_tokens", "cached_tokens", "cost_usd", "error", "cache_write_tokens"),
    *("event", "call_key", "mark"),
)
_values_of = attrgetter(*_FIELDS)


def lock_links() -> None:
    """Lock the id-to-bundle links until the transaction ends. Take this before any bundle's lock. Take it
    before any bundle's lock. Take it before any bundle's lock. Take it before any bundle's lock.

    SQLite needs no locks, having one writer at a time.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LINKS_LOCK])


def lock_bundles(pks: Iterable[int]) -> dict[int, Bundle]:
    """Lock these bundles until the transaction ends. Returns those that still exist."""
    return Bundle.objects.select_for_update().order_by("pk").in_bulk(sorted(pks))


def waiting_bundles(agent: Agent | None = None) -> QuerySet[Bundle]:
    """Bundles with spans not yet in a session: all, or one agent's as far as can be told before assembly."""
    waiting = Bundle.objects.filter(waiting_since__isnull=False)
    return waiting.filter(agent_name__in=agent.aliases.values("name")) if agent else waiting


def due_bundles() -> QuerySet[Bundle]:
    now, quiet = timezone.now(), timedelta(seconds=settings.QUIET_SECONDS)
    patience = max(_LEAST_PATIENCE, _QUIET_PERIODS_OF_PATIENCE * quiet)
    return waiting_bundles().filter(Q(arrived_at__lte=now - quiet) | Q(waiting_since__lte=now - patience))


def join(pks: list[int], homes: dict[int, Bundle]) -> Bundle:
    """Merge these bundles into the first, and update `homes` to map each `pk` to the merged bundle."""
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
    homes = lock_bundles(Bundle.objects.filter(owner__in=[source, target]).values_list("pk", flat=True))
    shared = Link.objects.filter(owner=source, key__in=Link.objects.filter(owner=target).values("key"))
    kept = Link.objects.filter(owner=target, key__in=shared.values("key"))
    twins = dict(kept.values_list("key", "bundle"))
    for key, pk in list(shared.values_list("key", "bundle")):
        if len(pks := {homes[pk].pk, homes[twins[key]].pk}) > 1:
            join(sorted(pks), homes).save(update_fields=CHANGING)
    shared.delete()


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


def pack(steps: Sequence[Step]) -> bytes:
    """Steps as compressed JSON, with each message and list of tools once however many prompts repeat it."""
    numbers: dict[SpanMessage, int] = {}

    def numbered(messages: list[SpanMessage]) -> list[int]:
        return [numbers.setdefault(said, len(numbers)) for said in messages]

    rows = [(numbered(step.inputs), numbered(step.outputs), *_values_of(step)) for step in steps]
    rows_by_tools: dict[str, list[int]] = {}
    for row, step in enumerate(steps):
        if step.tools:
            rows_by_tools.setdefault(step.tools, []).append(row)
    document = json.dumps(
        [list(numbers), rows, *rows_by_tools.items()], ensure_ascii=False, separators=(",", ":")
    )
    return zlib.compress(document.encode("utf-8", "surrogatepass"))


def unpack(packed: bytes) -> list[Step]:
    texts, rows, *rows_by_tools = json.loads(zlib.decompress(packed).decode("utf-8", "surrogatepass"))
    messages = [
        SpanMessage(role, content, reasoning, tuple(SpanToolCall(*call) for call in calls), *rest)
        for role, content, reasoning, calls, *rest in texts
    ]
    steps = [
        Step(
            **dict(zip(_FIELDS, values, strict=False)),
            inputs=[messages[number] for number in inputs],
            outputs=[messages[number] for number in outputs],
        )
        for inputs, outputs, *values in rows
    ]
    for tools, own_rows in rows_by_tools:
        for row in own_rows:
            steps[row].tools = tools
    return steps

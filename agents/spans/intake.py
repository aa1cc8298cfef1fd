"""Storing spans. Once `receive_steps` returns they are committed, and may be acknowledged."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.actions import reload_agent
from agents.models import Agent
from agents.readers.otlp.conversations import NAMELESS
from agents.readers.otlp.steps import Step
from agents.redaction.sessions import redact_steps
from agents.safeguards.models import redactor_in_force
from agents.spans.bundles import CHANGING, join, lock_bundles, lock_links, pack, take_on
from agents.spans.models import Bundle, Link, Packet

# Well within the variables that SQLite allows a statement.
_KEYS_AT_ONCE = 900


@dataclass
class _Arrival:
    """The steps of one request that belong in one bundle."""

    keys: set[UUID]
    packed: bytes
    bundle: Bundle


def receive_steps(steps: Sequence[Step], owner: Agent | None) -> None:
    """Redact and store steps. `owner` is the agent whose token sent them; its ids reach no other's spans."""
    redact_steps(steps, redactor_in_force())
    arrivals = [_Arrival(keys, pack(tied), _bundle_for(tied, owner)) for keys, tied in _tied(steps)]
    if arrivals:
        _store(arrivals, owner)


def _tied(steps: Iterable[Step]) -> Iterator[tuple[set[UUID], list[Step]]]:
    """Group steps that share trace or session ids. Yields each group's link keys and its steps."""
    by_trace: dict[str, list[Step]] = defaultdict(list)
    by_session: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        by_trace[step.trace].append(step)
        if step.session:
            by_session[step.session].add(step.trace)
    for first in list(by_trace):
        ids, tied, ahead = set(), [], [first]
        while ahead:
            for step in by_trace.pop(ahead.pop(), []):
                tied.append(step)
                ids |= {step.trace, step.session}
                ahead += by_session.pop(step.session, ())
        if tied:
            yield {_key(one) for one in ids if one}, tied


def _key(sent_id: str) -> UUID:
    return UUID(bytes=hashlib.sha256(sent_id.encode()).digest()[:16])


def _bundle_for(steps: list[Step], owner: Agent | None) -> Bundle:
    now, makes_sessions = timezone.now(), any(step.makes_a_session for step in steps)
    named = next((step.agent for step in sorted(steps, key=lambda step: step.start) if step.agent), "")
    models = [step for step in steps if step.kind == "model"]
    return Bundle(
        owner=owner,
        agent_name=owner.name if owner else named or steps[0].service or NAMELESS,
        makes_sessions=makes_sessions,
        library=models[0].library if models else "",
        has_text=any(
            step.has_text for step in steps if step.kind == "model" or (step.event and step.kind != "tool")
        ),
        created_at=now,
        arrived_at=now,
        waiting_since=now if makes_sessions else None,
    )


@transaction.atomic
def _store(arrivals: list[_Arrival], owner: Agent | None) -> None:
    lock_links()
    if owner:
        # Merging and erasing agents take the same lock, and either may have run meanwhile.
        owner = reload_agent(owner)
        for arrival in arrivals:
            arrival.bundle.owner, arrival.bundle.agent_name = owner, owner.name
    links = _links([key for arrival in arrivals for key in arrival.keys], owner)
    homes = lock_bundles({link.bundle_id for link in links.values()})
    for arrival in arrivals:
        if pks := {homes[links[key].bundle_id].pk for key in arrival.keys if key in links}:
            home = join(sorted(pks), homes)
            take_on(home, arrival.bundle)
            arrival.bundle = home
    known = [arrival for arrival in arrivals if arrival.bundle.pk]
    for arrival in known:
        arrival.bundle = homes[arrival.bundle.pk]  # A later arrival may have joined it to another.
    Bundle.objects.bulk_create([arrival.bundle for arrival in arrivals if not arrival.bundle.pk])
    # An upsert of rows that exist: many times quicker than the CASE statement of `bulk_update`.
    changed = {arrival.bundle for arrival in known}
    Bundle.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=CHANGING)
    Link.objects.bulk_create(
        Link(key=key, owner=owner, bundle=arrival.bundle)
        for arrival in arrivals
        for key in arrival.keys
        if key not in links
    )
    Packet.objects.bulk_create(Packet(bundle=arrival.bundle, steps=arrival.packed) for arrival in arrivals)


def _links(keys: list[UUID], owner: Agent | None) -> dict[UUID, Link]:
    # By key alone, so that the planner never walks all of one owner's links instead.
    return {
        link.key: link
        for at in range(0, len(keys), _KEYS_AT_ONCE)
        for link in Link.objects.filter(key__in=keys[at : at + _KEYS_AT_ONCE])
        if link.owner_id == (owner.pk if owner else None)
    }

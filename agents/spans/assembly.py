"""Assembling due bundles into sessions, and moving those that late spans rename. Safe to run concurrently."""

import time
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

from django.db import IntegrityError, models, transaction
from django.db.models import Window
from django.db.models.functions import RowNumber
from django.dispatch import Signal
from django.utils import timezone

from agents.actions import hold_agents_named, rescore
from agents.database import DATABASE_FAULTS
from agents.intake import receive_sessions
from agents.models import Agent, Alias, Details, Message, Session
from agents.signals import session_being_replaced
from agents.spans.bundles import due_bundles, lock_bundles
from agents.spans.drafts import Assembly, SessionDraft, assembly_of, failed_assembly
from agents.spans.models import Bundle, Link, Origin, Packet
from agents.spans.removal import blank_spans
from agents.storage import transcript_of
from agents.updates import places_of
from agents.versions import Replacement, keep_version

# Sent inside the transaction, for rows that need more than a new foreign key. Arguments: `session`, `into`.
session_being_absorbed = Signal()

# Models whose rows are only derived from sessions, so they keep no agent alive. Later packages add theirs.
DERIVED_MODELS: set[type[models.Model]] = {Alias}


# Bundles stored per transaction, which other writers must wait for.
BUNDLES_AT_ONCE = 100
# Long enough to hand scoring full batches, and short enough that it is not kept waiting.
RUN_SECONDS = 3
_LINED_UP_AT_ONCE = 2000

_last_run_began = 0.0


def move_session(origin: Origin, agent: Agent, session_id: str) -> None:
    """Move a session to its new agent and id if that is free, so that it keeps its URL and related rows."""
    taken = Session.objects.filter(agent=agent, external_id=session_id).exists()
    if taken or Origin.objects.filter(session=origin.session_id).exclude(bundle=origin.bundle_id).exists():
        return
    session_being_replaced.send(Session, session=origin.session)
    # The dummy fingerprint makes intake store it afresh under the new id.
    Session.objects.filter(pk=origin.session_id).update(
        agent=agent, external_id=session_id, sent_id=None, fingerprint="moved"
    )


def absorb(session_pk: int, into: Session) -> None:
    """Remove a session that turned out to be part of another, and hand over whatever refers to it."""
    session = Session.objects.filter(pk=session_pk).first()
    if session is None:
        return
    part = transcript_of(session)
    # Its messages are in the target's spans. Anything else is merged into the target like a new record.
    rest: dict[str, Any] = {
        "agent": into.agent.name,
        "id": into.external_id,
        "started_at": None,
        "ended_at": None,
        "metadata": {},
    }
    messages = transcript_of(into).messages
    places = places_of(part.messages, messages)
    version = None if session.from_spans else keep_version(session, part, places)
    session_being_replaced.send(Session, session=session, replacement=Replacement(messages, places, version))
    if part.summary or part.memory:
        receive_sessions([part.model_copy(update=rest | {"messages": []})], sender=into.sender)
    session_being_absorbed.send(Session, session=session, into=into)
    for field, rows in _references_to(session, ignoring=(Message, Details)):
        for pk in list(rows.values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():  # The target has such a row.
                rows.filter(pk=pk).update(**{field: into})
    session.delete()
    rescore(Session.objects.filter(pk=into.pk).exclude(state=Session.State.FAILED))


def drop_unused_agents(agents: Iterable[Agent]) -> None:
    """Delete agents that were only named after a service, unless somebody has made use of them."""
    for agent in agents:
        edited = agent.purpose or agent.manager_id or agent.aliases.count() > 1
        if not edited and not any(
            rows.exists() for _, rows in _references_to(agent, ignoring=DERIVED_MODELS)
        ):
            agent.delete()


def _references_to(
    row: models.Model, ignoring: Container[type[models.Model]]
) -> Iterator[tuple[str, models.QuerySet[Any]]]:
    """The rows that refer to this one, found through the schema since their packages cannot be imported."""
    for relation in row._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.related_model not in ignoring:
            name = relation.field.name
            yield name, relation.field.model._base_manager.filter(**{name: row})


def assemble_unless_superseded(enqueued_at: float) -> bool:
    """Assemble, unless this process has begun a run since the task was enqueued. True if more are due.

    Every sweep enqueues the task too. Without this check, a flood of spans would fill the queue with runs.
    """
    global _last_run_began
    if enqueued_at < _last_run_began:
        return False
    _last_run_began = time.time()
    assemble_due()
    return due_bundles().exists()


def assemble_due() -> None:
    """Assemble due bundles for one run of at most a few seconds."""
    deadline = time.monotonic() + RUN_SECONDS
    while time.monotonic() < deadline and (pks := _next_in_line()):
        for start in range(0, len(pks), BUNDLES_AT_ONCE):
            if time.monotonic() < deadline:
                chosen = pks[start : start + BUNDLES_AT_ONCE]
                due = due_bundles().select_related("owner").in_bulk(chosen)
                _assemble([due[pk] for pk in chosen if pk in due], deadline)


def _next_in_line() -> list[int]:
    """Due bundles, taking agents in turn and oldest first, so that one backlog holds up no other."""
    place = Window(RowNumber(), partition_by="agent_name", order_by=("waiting_since", "pk"))
    in_line = due_bundles().annotate(place=place).order_by("place", "waiting_since", "pk")
    return list(in_line.values_list("pk", flat=True)[:_LINED_UP_AT_ONCE])


def _assemble(bundles: list[Bundle], deadline: float) -> None:
    packets = defaultdict(list)
    for packet in Packet.objects.filter(bundle__in=bundles).order_by("pk"):
        packets[packet.bundle_id].append(packet)
    assemblies, kin = [], _kin_of(bundles)
    for bundle in bundles:
        if packets[bundle.pk]:  # Otherwise it has just been merged into another bundle.
            assemblies.append(assembly_of(bundle, packets[bundle.pk], kin[bundle.pk]))
        if time.monotonic() > deadline:
            break
    if assemblies:
        _store_what_can_be(assemblies)


def _kin_of(bundles: list[Bundle]) -> dict[int, set[Bundle]]:
    """For each bundle, the others that share an id with it, unless both came with agents' own tokens."""
    links = Link.objects.filter(key__in=Link.objects.filter(bundle__in=bundles).values("key"))
    by_key = defaultdict(list)
    for key, bundle_pk, owner_pk in links.values_list("key", "bundle", "owner"):
        by_key[key].append((bundle_pk, owner_pk))
    kin: dict[int, set[Bundle]] = defaultdict(set)
    for (pk, owner), (other, its_owner) in (pair for one in by_key.values() for pair in permutations(one, 2)):
        if None in (owner, its_owner):
            kin[pk].update(Bundle.objects.filter(pk=other))
    return kin


def _store_what_can_be(assemblies: list[Assembly]) -> None:
    try:
        _store(assemblies)
    except DATABASE_FAULTS:
        raise  # A transient fault: the bundles stay due.
    except Exception as error:
        if len(assemblies) == 1:
            _store([failed_assembly(assemblies[0].bundle, assemblies[0].packet_pks, error)])
            return
        for assembly in assemblies:
            _store_what_can_be([assembly])


@transaction.atomic
def _store(assemblies: list[Assembly]) -> None:
    held = lock_bundles(one.bundle.pk for one in assemblies)
    packet_pks: dict[int, set[int]] = defaultdict(set)
    for bundle_pk, pk in Packet.objects.filter(bundle__in=held).values_list("bundle", "pk"):
        packet_pks[bundle_pk].add(pk)
    # A packet that has gone was folded by another worker, or its bundle was joined to another.
    # A worker that stored it without folding has changed `waiting_since`.
    current = [
        one
        for one in assemblies
        if one.packet_pks <= packet_pks[one.bundle.pk]
        and held[one.bundle.pk].waiting_since == one.bundle.waiting_since
    ]
    erased = _store_sessions(current)

    now = timezone.now()
    for one in current:
        bundle = held[one.bundle.pk]
        # Spans that arrived meanwhile wait for the next run, without holding these back.
        bundle.waiting_since = None if one.packet_pks == packet_pks[bundle.pk] else now
        bundle.agent_name = one.drafts[0].transcript.agent if one.drafts else bundle.agent_name
    Bundle.objects.bulk_create(
        held.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["waiting_since", "agent_name"],
    )
    folded = [one for one in current if one.folded]
    Packet.objects.filter(pk__in=[pk for one in folded for pk in one.packet_pks]).delete()
    Packet.objects.bulk_create(Packet(bundle=one.bundle, steps=one.folded or b"") for one in folded)
    for one in current:
        if going := [draft for draft in one.drafts if draft in erased]:
            _remove_spans(held[one.bundle.pk], going)


def _remove_spans(bundle: Bundle, drafts: list[SessionDraft]) -> None:
    """Remove spans that were stored before it was known that they belong to an erased session."""
    if bundle.waiting_since or bundle.origins.exists():
        blank_spans(bundle, {span for draft in drafts for span in draft.spans})
    else:
        bundle.delete()


def _store_sessions(assemblies: list[Assembly]) -> set[SessionDraft]:
    """Store the drafts as sessions. Returns those of erased sessions, which are not stored."""
    drafts = [draft for one in assemblies for draft in one.drafts]
    successors = _successors(assemblies)
    former_names = {origin.session.agent.name for origin in successors}
    began = timezone.now()
    agents = hold_agents_named(former_names | {draft.transcript.agent for draft in drafts})
    kept = {(agents[draft.transcript.agent].pk, draft.transcript.id) for draft in drafts}
    for origin, draft in successors.items():
        if (origin.session.agent_id, origin.session.sent_id or origin.session.external_id) not in kept:
            move_session(origin, agents[draft.transcript.agent], draft.transcript.id)

    sound = [draft for draft in drafts if not draft.error]
    receipts = receive_sessions([draft.transcript for draft in sound], from_spans=True)
    sessions = {draft: receipt.session for draft, receipt in zip(sound, receipts, strict=True)}
    sessions |= {draft: _fail(draft) for draft in drafts if draft.error}
    erased = {draft for draft, session in sessions.items() if session.pk is None}

    Origin.objects.bulk_create(
        Origin(bundle=one.bundle, session=sessions[draft], anchor=next(iter(draft.spans), ""))
        for one in assemblies
        for draft in one.drafts
        if draft not in erased
    )
    Origin.objects.filter(pk__in=[origin.pk for origin in successors]).delete()
    for origin, draft in successors.items():
        if draft in erased:  # What it said before its id was known is already a session.
            continue
        moved = origin.session_id != sessions[draft].pk
        if moved and not Origin.objects.filter(session=origin.session_id).exists():
            absorb(origin.session_id, into=sessions[draft])
    unwanted = {one for name, one in agents.items() if name in former_names or one.created_at >= began}
    drop_unused_agents(unwanted - {one.agent for one in sessions.values() if one.pk})
    return erased


def _successors(assemblies: list[Assembly]) -> dict[Origin, SessionDraft]:
    """For each session made earlier, the draft that now holds its spans."""
    drafts = {one.bundle.pk: one.drafts for one in assemblies}
    holders = {(pk, span): draft for pk, own in drafts.items() for draft in own for span in draft.spans}
    # The placeholder session of an unreadable bundle has no span of its own.
    holders |= {(pk, ""): own[0] for pk, own in drafts.items() if own}
    origins = Origin.objects.filter(bundle__in=drafts).select_related("session__agent").order_by("session")
    return {one: draft for one in origins if (draft := holders.get((one.bundle_id, one.anchor)))}


def _fail(draft: SessionDraft) -> Session:
    """Mark a draft's session as failed. What was stored earlier keeps its messages and its flags."""
    session = receive_sessions([draft.transcript])[0].session
    if session.pk:
        session_being_replaced.send(Session, session=session)
    # The dummy fingerprint lets the next assembly replace it.
    failed = {"state": Session.State.FAILED, "error": draft.error, "fingerprint": "failed"}
    Session.objects.filter(pk=session.pk).update(**failed)
    return session

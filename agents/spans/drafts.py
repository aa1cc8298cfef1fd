"""Building draft sessions from a bundle of spans. This is the slow part of assembly, so it writes nothing."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from agents.actions import find_agent, folded
from agents.readers.native import read_session
from agents.readers.otlp.conversations import Conversation, conversations_in, distinct
from agents.readers.otlp.steps import Step
from agents.readers.otlp.transcripts import record_of
from agents.readers.problems import BadInputError
from agents.spans.bundles import IDLE_TIME, pack, unpack
from agents.spans.models import Bundle, Packet
from agents.text import shorten, storable
from agents.transcript import Transcript

logger = logging.getLogger(__name__)

_SMALL_PACKET_BYTES = 16_000
_MAX_PACKETS = 500


@dataclass(eq=False)
class SessionDraft:
    """A session worked out from spans, and not yet stored."""

    transcript: Transcript
    spans: list[str] = field(default_factory=list)
    """The keys of the spans that make it a session."""
    error: str = ""


@dataclass
class Assembly:
    """The drafts worked out from one bundle, and the packets that they were read from."""

    bundle: Bundle
    packet_pks: set[int]
    drafts: list[SessionDraft]
    folded: bytes | None = None
    """The bundle's packets compacted into one, where that is worth writing."""


def assembly_of(bundle: Bundle, packets: list[Packet], kin: Collection[Bundle]) -> Assembly:
    """Build a bundle's drafts. `kin` are bundles that share its ids but came with another kind of token."""
    pks = {packet.pk for packet in packets}
    try:
        steps = distinct(step for packet in packets for step in unpack(bytes(packet.steps)))
        conversations = [_with_parts_in(kin, one) for one in _conversations(bundle, steps)]
        folded = pack(_worth_keeping(steps)) if _is_worth_folding(packets) else None
    except Exception as error:  # One bad bundle fails alone.
        return failed_assembly(bundle, pks, error)
    return Assembly(bundle, pks, [_draft_of(conversation) for conversation in conversations], folded)


def _is_worth_folding(packets: list[Packet]) -> bool:
    """Whether to compact the packets into one. A large packet waits until the others add up to its size."""
    *others, largest = sorted(len(packet.steps) for packet in packets)
    is_cheap = largest < _SMALL_PACKET_BYTES or largest <= sum(others)
    return bool(others) and (is_cheap or len(packets) > _MAX_PACKETS)


def _conversations(bundle: Bundle, steps: list[Step]) -> list[Conversation]:
    found = conversations_in(steps, bundle.owner.name if bundle.owner else "")
    if len({one.id for one in found}) == len(found):
        return found
    # After a rename or a merge two names are one agent's, whose sessions would replace each other.
    names = {one.agent: agent.name for one in found if (agent := find_agent(one.agent))}
    return conversations_in(steps, names=names)


def _with_parts_in(kin: Collection[Bundle], conversation: Conversation) -> Conversation:
    """Add a conversation's steps from related bundles, since an agent may change its token midway."""
    others = [
        node.step
        for bundle in kin
        for part in _conversations(bundle, steps_of(bundle))
        if part.id == conversation.id and _is_one_agent(part.agent, conversation.agent)
        for node in part.nodes
    ]
    if not others:
        return conversation
    found = conversations_in([*others, *(node.step for node in conversation.nodes)], conversation.agent)
    return next((one for one in found if one.id == conversation.id), conversation)


def _is_one_agent(name: str, other: str) -> bool:
    return (find_agent(name) or folded(name)) == (find_agent(other) or folded(other))


def steps_of(bundle: Bundle) -> list[Step]:
    return distinct(step for packet in bundle.packets.order_by("pk") for step in unpack(bytes(packet.steps)))


def failed_assembly(bundle: Bundle, packet_pks: set[int], error: Exception) -> Assembly:
    agent = bundle.owner.name if bundle.owner else bundle.agent_name
    return Assembly(bundle, packet_pks, [_failure(agent, f"unreadable-spans-{bundle.pk}", error)])


def _draft_of(conversation: Conversation) -> SessionDraft:
    try:
        draft = SessionDraft(read_session(record_of(conversation)))
    except Exception as error:  # One bad session fails alone.
        draft = _failure(conversation.agent, conversation.id, error)
    working = [node.step for node in conversation.nodes if node.step.makes_a_session]
    draft.spans = ["".join(key) for step in working for key in step.keys]
    return draft


def _failure(agent: str, session_id: str, error: Exception) -> SessionDraft:
    """An empty session that carries the error, so that the failure is seen where sessions are."""
    if not isinstance(error, BadInputError):
        logger.error("Could not assemble session %r of %r", session_id, agent, exc_info=error)
    cause = storable(shorten(f"Its spans could not be made into a session: {error}", 500))
    record = {
        "agent": agent,
        "id": session_id,
        "messages": [],
        "metadata": {"source": "otlp"},
    }
    return SessionDraft(read_session(record), error=cause)


def _worth_keeping(steps: list[Step]) -> list[Step]:
    """Drop old traces that have no model call, and are in the bundle only by their session id."""
    working = {step.trace for step in steps if step.makes_a_session or step.event}
    recent = max(step.end for step in steps) - IDLE_TIME.total_seconds() * 10**9
    return [step for step in steps if step.trace in working or step.end >= recent]

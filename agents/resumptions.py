"""A resumed log that is imported without the one that it begins by copying."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from agents.erasures import Erasures
from agents.identity import Arrival
from agents.models import Session
from agents.prices import with_cost
from agents.readers.spending import Spending
from agents.roster import find_agent
from agents.stored import transcript_of
from agents.transcript import Message, Transcript, Usage


def without_copied_opening(arrival: Arrival, erasures: Erasures) -> Arrival:
    """Drop the messages that a resumed log copied from another session, even one since removed."""
    sent, calls = arrival.sent, arrival.sent.reader_notes.model_calls
    start = 0
    while calls and start < len(sent.messages) and (copied := _copied(arrival, start, erasures)):
        start += copied
    if not 0 < start < len(sent.messages):
        return arrival
    messages, spending = sent.messages[start:], Spending()
    started_at = max(_opening_times(messages), default=sent.started_at)
    for call in calls:
        if call.at and started_at and call.at >= started_at:
            spending.add(call.model, call.usage)
    own = spending.as_fields(sent.model or "")
    fields = {"messages": messages, "started_at": started_at, "usage": Usage.model_validate(own["usage"])}
    return replace(arrival, sent=with_cost(sent.model_copy(update=fields | {"model": own["model"]})))


def _copied(arrival: Arrival, start: int, erasures: Erasures) -> int:
    """How many messages, from this one on, are another session's. A copy keeps their times."""
    sent, rest = arrival.sent, arrival.sent.messages[start:]
    moments = _opening_times(rest)
    agents = {arrival.agent, *map(find_agent, sent.reader_notes.folder_agents)} - {None}
    alike = list(Session.objects.filter(agent__in=agents, started_at__in=moments))
    if any(sent.id in (one.external_id, one.sent_id) for one in alike):
        return 0
    counts = [one.message_count if one.expired_at else _in_common(rest, transcript_of(one)) for one in alike]
    for moment in moments:
        erased = erasures.starting_at(moment, arrival).exclude(pk__in=erasures.under_id_of(arrival))
        counts += erased.values_list("message_count", flat=True)
    return max(counts, default=0)


def _opening_times(messages: Sequence[Message]) -> set[datetime]:
    """The times by which a session may be dated. What a hook said first does not date it."""
    first = next((at for at, one in enumerate(messages) if one.speaker != "harness"), 0)
    return {one.timestamp for one in messages[: first + 1] if one.timestamp}


def _in_common(messages: Sequence[Message], other: Transcript) -> int:
    """How many opening messages the other session holds.

    One stored by an older release may lack some words in between, but no call and not its first prompt.
    """
    held, count = set(map(_mark, other.messages)), 0
    for at, one in enumerate(messages):
        if _mark(one) in held:
            count = at + 1
        elif one.tool_calls or one.role == "tool" or (not count and one.speaker != "harness"):
            break
    return count


def _mark(message: Message) -> tuple[object, ...]:
    return message.timestamp, message.content, *((call.id, call.arguments) for call in message.tool_calls)

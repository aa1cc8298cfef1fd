"""A resumed log that is imported without the one that it begins by copying."""

from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from agents.erasures import Erasures
from agents.identity import Arrival
from agents.prices import with_cost
from agents.readers.spending import Spending
from agents.stored import transcript_of
from agents.transcript import Transcript, Usage


def without_copied_opening(arrival: Arrival, erasures: Erasures) -> Arrival:
    """What another session already holds, or held until it was removed, is that one's work."""
    sent, calls = arrival.sent, arrival.sent.reader_notes.model_calls
    start = 0
    while calls and start < len(sent.messages) and (copied := _copied(arrival, start, erasures)):
        start += copied
    if not 0 < start < len(sent.messages):
        return arrival
    messages, spending = sent.messages[start:], Spending()
    started_at = messages[0].timestamp or sent.started_at
    for call in calls:
        if call.at and started_at and call.at >= started_at:
            spending.add(call.model, call.usage)
    own = spending.as_fields(sent.model or "")
    fields = {"messages": messages, "started_at": started_at, "usage": Usage.model_validate(own["usage"])}
    return replace(arrival, sent=with_cost(sent.model_copy(update=fields | {"model": own["model"]})))


def _copied(arrival: Arrival, start: int, erasures: Erasures) -> int:
    """How many messages, from this one on, are another session's. A copy keeps their times."""
    sent = arrival.sent
    moment: datetime | None = sent.messages[start].timestamp
    alike = list(arrival.agent.sessions.filter(started_at=moment)) if moment else []
    if moment is None or any(sent.id in (one.external_id, one.sent_id) for one in alike):
        return 0
    counts = [
        one.message_count if one.expired_at else _in_common(sent, start, transcript_of(one)) for one in alike
    ]
    erased = erasures.starting_at(moment, arrival).exclude(pk__in=erasures.under_id_of(arrival))
    return max([*counts, *erased.values_list("message_count", flat=True)], default=0)


def _in_common(sent: Transcript, start: int, other: Transcript) -> int:
    pairs = zip(sent.messages[start:], other.messages, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

"""Reconciling an incoming record, with no database: future dates are set back, and resends are joined."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count, pairwise
from typing import Any

from agents.fields import MAX_ID_LENGTH
from agents.transcript import Message, Summary, Transcript, Usage

# A clock that runs fast, or a local time with no offset, is ahead by less than this.
ORDINARY_SKEW = timedelta(days=1)

TIMES_AS_SENT = ("started_at_as_sent", "ended_at_as_sent")

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)


Places = Sequence[int | None]
"""For each message of an earlier transcript, its index in a later one; None where it is missing there."""

_FIGURES = (
    "input_tokens",
    "output_tokens",
    "cost_usd",
    "cached_input_tokens",
    "cache_write_tokens",
    "cache_write_1h_tokens",
)


def is_ahead(sent: Transcript, now: datetime) -> bool:
    return any(time > now + ORDINARY_SKEW for time in (sent.started_at, sent.ended_at) if time)


def set_back(sent: Transcript, now: datetime, arrived_at: datetime) -> Transcript:
    """Move a future-dated session to its first plausible time, or else to its arrival.

    It would stay its agent's latest until that day came. The times as sent go to `metadata`.
    """
    latest, error = now + ORDINARY_SKEW, timedelta()
    if sent.started_at and sent.started_at > latest:
        times = (sent.ended_at, *(message.timestamp for message in sent.messages))
        error = sent.started_at - min((time for time in times if time and time <= latest), default=arrived_at)

    def moved(time: datetime | None) -> datetime | None:
        """Shift every time by the same amount, so that the session keeps its duration."""
        return max(time - error, _EARLIEST) if time and time > latest else time

    ended_at = moved(sent.ended_at)
    as_sent = sent.model_dump(mode="json", include={"started_at", "ended_at"}, exclude_none=True)
    changes = {
        "started_at": moved(sent.started_at),
        "ended_at": ended_at if ended_at and ended_at <= latest else None,
        "messages": [one.model_copy(update={"timestamp": moved(one.timestamp)}) for one in sent.messages],
        "memory": [
            one.model_copy(update={"at": moved(one.at), "created_at": moved(one.created_at)})
            for one in sent.memory
        ],
        "metadata": sent.metadata | {f"{key}_as_sent": time for key, time in as_sent.items()},
    }
    return sent.model_copy(update=changes)


@dataclass(frozen=True)
class Joined:
    """The result of joining two records: the transcript, and where the earlier messages are in it."""

    transcript: Transcript
    places: Places
    loses_account: bool
    """Whether the result lacks some earlier outcomes, decisions or memory, or has another purpose."""
    is_revision: bool = False
    """Whether the later record does more than append messages."""


def join(earlier: Transcript, later: Transcript, *, is_whole: bool = False) -> Joined:
    """Merge a resent record into the earlier one. What the later lacks stays; where they disagree, it wins.

    With `is_whole`, the later record's messages are known to be complete, and are kept as they came.
    """
    if later.reader_notes.is_export and earlier.messages:
        return Joined(earlier, range(len(earlier.messages)), loses_account=False)
    fields = _whole(earlier, later) if is_whole else _conversation(earlier, later)
    summary = _summary(earlier.summary, later.summary)
    memory = earlier.memory if _lacks_none(later.memory, earlier.memory) else later.memory
    metadata = {key: value for key, value in earlier.metadata.items() if key not in TIMES_AS_SENT}
    has_not_gone_on = not earlier.messages or len(fields.get("messages", later.messages)) <= len(
        earlier.messages
    )
    joined = later.model_copy(
        update=fields
        | {
            "purpose": later.purpose or earlier.purpose,
            "summary": summary,
            "ending": later.ending or (earlier.ending if has_not_gone_on else None),
            "scores": earlier.scores | later.scores,
            "tools": list({tool.name: tool for tool in (*earlier.tools, *later.tools)}.values()),
            "memory": memory,
            "metadata": metadata | later.metadata,
        }
    )
    keeps_account = (
        set(_statements(earlier.summary)) <= set(_statements(summary))
        and _lacks_none(earlier.memory, memory)
        and earlier.purpose in (None, joined.purpose)
        and _escalations(earlier.summary) <= _escalations(summary)
    )
    places = places_of(earlier.messages, joined.messages)
    is_revision = _statements(earlier.summary) != _statements(summary) or (
        not is_whole and list(places) != list(range(len(places)))
    )
    if not is_whole:
        joined = joined.model_copy(
            update={"messages": _with_earlier_details(joined.messages, earlier.messages, places)}
        )
    return Joined(joined, places, loses_account=not keeps_account, is_revision=is_revision)


def places_of(earlier: Sequence[Message], later: Sequence[Message]) -> Places:
    """Where each earlier message is among the later ones, keeping their order."""
    if earlier == later[: len(earlier)]:
        return list(range(len(earlier)))
    by_text = defaultdict(list)
    for number, message in enumerate(later):
        by_text[_text(message)].append(number)

    def walk(limits: Sequence[int]) -> list[int | None]:
        places: list[int | None] = []
        last = -1
        for number, message in enumerate(earlier):
            # What a person or a prompt said grows only while it is the latest.
            may_grow = message.role in ("assistant", "tool") or number == len(earlier) - 1
            equal = by_text.get(_text(message), [])
            at = bisect_right(equal, last)
            near = (
                one for one in ([last + 1] if may_grow else []) + equal[at : at + 1] if one < limits[number]
            )
            places.append(place := next((one for one in near if _is_within(message, later[one])), None))
            last = last if place is None else place
        return places

    if None not in (places := walk([len(later)] * len(earlier))):
        return places
    # A lost "Done" must not be found further on, past messages that are unique and still there.
    counts, limits = Counter(map(_text, earlier)), [len(later)]
    for text in map(_text, reversed(earlier)):
        is_anchor = counts[text] == len(by_text.get(text, [])) == 1
        limits.append(min(limits[-1], by_text[text][0] + 1) if is_anchor else limits[-1])
    return walk(limits[:0:-1])


def is_one_run(earlier: Transcript, later: Transcript) -> bool:
    """Whether one transcript is clearly a copy of the other, perhaps with more messages."""
    shorter, longer = sorted((earlier.messages, later.messages), key=len)
    if shorter:
        return None not in places_of(shorter, longer)
    return later.summary is not None and later.summary == earlier.summary


def joined_by_id(transcripts: Iterable[Transcript]) -> list[Transcript]:
    """Merge records that belong to one session. Returns the sessions in order, each with a unique id."""
    found: dict[tuple[str, str, str], Transcript] = {}
    for sent in transcripts:
        key = (sent.agent, sent.id, sent.reader_notes.scope)
        found[key] = join(found[key], sent).transcript if key in found else sent
    taken: dict[str, set[str]] = defaultdict(set)
    sessions = []
    for sent in found.values():
        free = next(one for one in ids_like(sent.id) if one not in taken[sent.agent])
        taken[sent.agent].add(free)
        sessions.append(sent.model_copy(update={"id": free}))
    return sessions


def ids_like(sent_id: str) -> Iterable[str]:
    """The id as sent, and then those for other sessions that came with it: `run-2 (2)`, `run-2 (3)`…"""
    yield sent_id
    for suffix in (f" ({number})" for number in count(2)):
        yield sent_id[: MAX_ID_LENGTH - len(suffix)] + suffix


def _conversation(earlier: Transcript, later: Transcript) -> dict[str, Any]:
    """The merged messages, with the times, model and usage that go with them."""
    if not earlier.messages or None not in places_of(earlier.messages, later.messages):
        return _whole(earlier, later)
    if None not in places_of(later.messages, earlier.messages):  # A summary, or a copy that was cut short…
        times = [one.timestamp for one in earlier.messages if one.timestamp]
        first = next((one.timestamp for one in later.messages if one.timestamp), None)
        if first and times and first > max(times):  # …unless it is a turn that happened again.
            return _with_part(earlier, later, earlier.messages, [])
        return {
            "messages": earlier.messages,
            "started_at": earlier.started_at,
            "ended_at": earlier.ended_at or later.ended_at,
            "model": earlier.model or later.model,
            "usage": _combined(earlier.usage, later.usage, max),
        }
    return _parts(earlier, later) or _whole(earlier, later)


def _whole(earlier: Transcript, later: Transcript) -> dict[str, Any]:
    usage = later.usage if later.usage != Usage() else earlier.usage
    if later.messages and not earlier.messages:
        usage = _combined(later.usage, earlier.usage, max)
    return {
        "started_at": later.started_at or earlier.started_at,
        "ended_at": later.ended_at or earlier.ended_at,
        "model": later.model or earlier.model,
        "usage": usage,
    }


def _parts(earlier: Transcript, later: Transcript) -> dict[str, Any] | None:
    """Splice in a later record whose times show it to be only part of the conversation; otherwise None."""
    own_times, times = (
        [one.timestamp for one in sent.messages if one.timestamp] for sent in (earlier, later)
    )
    if not own_times or not times:
        return None
    first, last, moment = min(times), max(times), own_times[0]
    before: list[Message] = []
    after: list[Message] = []
    for message in earlier.messages:
        moment = message.timestamp or moment
        if not first <= moment <= last:
            (before if moment < first else after).append(message)
    # Some senders stamp the whole history anew each time.
    outside, opening = _spoken([*before, *after]), tuple(_spoken(later.messages)[:2])
    if not outside or opening in (*pairwise(outside), (outside[0],)) or opening[:1] == (outside[0],):
        return None
    return _with_part(earlier, later, before, after)


def _with_part(
    earlier: Transcript, later: Transcript, before: list[Message], after: list[Message]
) -> dict[str, Any]:
    overlaps = len(before) + len(after) < len(earlier.messages)
    return {
        "messages": [*before, *later.messages, *after],
        "started_at": min(filter(None, (earlier.started_at, later.started_at)), default=None),
        "ended_at": max(filter(None, (earlier.ended_at, later.ended_at)), default=None),
        "model": later.model or earlier.model,
        "usage": _combined(earlier.usage, later.usage, max if overlaps else sum),
    }


def _with_earlier_details(
    messages: list[Message], earlier: Sequence[Message], places: Places
) -> list[Message]:
    """Give each message its original time, and any fields that its later copy lacks."""
    whole = list(messages)
    for old, place in zip(earlier, places, strict=True):
        if place is not None and old is not (new := whole[place]) and old != new:
            said = {name: value for name, value in new if value is not None}
            whole[place] = old.model_copy(update=said | {"timestamp": old.timestamp or new.timestamp})
    return whole


def _escalations(summary: Summary | None) -> int:
    return (summary and summary.escalations) or 0


def _combined(first: Usage, second: Usage, combine: Any) -> Usage:
    known = {name: [one for one in (getattr(first, name), getattr(second, name)) if one] for name in _FIGURES}
    figures = {name: combine(values) for name, values in known.items() if values}
    return first.model_copy(update=figures | ({"by_model": None} if combine is sum else {}))


def _summary(earlier: Summary | None, later: Summary | None) -> Summary | None:
    if earlier is None or later is None:
        return later or earlier
    return earlier.model_copy(update={name: value for name, value in later if value not in (None, [])})


def _statements(summary: Summary | None) -> list[str]:
    return [*summary.outcomes, *summary.key_decisions] if summary else []


def _lacks_none(events: Sequence[Any], others: Sequence[Any]) -> bool:
    """Whether `others` contains all of these events, in the same order."""
    remaining = iter([(one.op, one.content) for one in others])
    return all((one.op, one.content) in remaining for one in events)


def _spoken(messages: Sequence[Message]) -> list[tuple[str, ...]]:
    return [_text(one) for one in messages if one.role not in ("system", "developer")]


def _text(message: Message) -> tuple[str, ...]:
    calls = (part for call in message.tool_calls for part in (call.name, call.arguments))
    return (message.role, message.content or "", *calls)


def _is_within(message: Message, other: Message) -> bool:
    """Whether `other` is the same message, perhaps longer or with fewer details. Times and ids may differ."""
    calls = _text(message)[2:]
    return (
        message.role == other.role
        and calls == _text(other)[2 : 2 + len(calls)]
        and not (message.is_error and other.is_error is False)
        and (other.content or "").startswith(message.content or "")
        and all(
            getattr(other, name) is None or getattr(other, name).startswith(getattr(message, name) or "")
            for name in ("reasoning", "original")
        )
    )

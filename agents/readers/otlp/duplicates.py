"""Merging the spans and log events that report one call into one step.

Stored steps stay as they arrived, and are merged whenever they are read, so their order cannot matter.
"""

from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import fields
from operator import attrgetter

from agents.readers.otlp.genai import DETAILS, MESSAGE_EVENTS
from agents.readers.otlp.span import text
from agents.readers.otlp.steps import CUT, SpanKey, SpanMessage, SpanToolCall, Step
from agents.text.values import object_in, parsed

# An event is written within this long of its span.
_LEEWAY_NANOSECONDS = 10**9
_NEIGHBOURS = 8
# Libraries that make one span per call, and may give several calls the same key.
_HARNESSES = {"Claude Code", "Gemini CLI"}
_FIGURES = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens", "cost_usd")
_values_of = attrgetter(*(field.name for field in fields(Step)))
_end_of = attrgetter("end")


def merged(sent: list[Step]) -> list[Step]:
    """The steps in order, with duplicates merged. An absorbed one stays, empty, as it may be a parent."""
    steps = [Step(*_values_of(step)) for step in sent]  # Far quicker than `copy`.
    spans = [step for step in steps if not step.event and step.kind in ("model", "tool")]
    if events := [step for step in steps if step.event]:
        _join_events(_whole_calls(events), spans)
    _join_twins(spans)
    for step in steps:
        if step.mark == "aside" and not any(said.calls for said in step.outputs):
            step.inputs, step.outputs = [], []
    return sorted(steps, key=attrgetter("place"))


class _Calls:
    """An index of steps, for finding those that report the same call."""

    def __init__(self) -> None:
        self._by_clue: dict[Hashable, list[Step]] = defaultdict(list)

    def add(self, step: Step) -> None:
        for clue in self._clues(step):
            insort(self._by_clue[clue], step, key=_end_of)

    def nearest(self, step: Step, fits: Callable[[Step, Step], bool]) -> Step | None:
        near = []
        for clue in self._clues(step):
            alike = self._by_clue.get(clue, [])
            at = bisect(alike, step.end, key=_end_of)
            near += [one for one in alike[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS] if fits(one, step)]
        return min(
            near, key=lambda one: min(abs(one.start - step.start), abs(one.end - step.end)), default=None
        )

    @staticmethod
    def _clues(step: Step) -> Iterator[Hashable]:
        if step.call_key:
            yield from ((step.kind, within, step.call_key) for within in (step.trace, step.session) if within)
        if step.output_tokens:
            yield step.trace, step.input_tokens, step.output_tokens


def _whole_calls(events: list[Step]) -> list[Step]:
    """Combine the events of one prompt and its reply, where each message is an event."""
    calls: list[Step] = []
    latest: dict[SpanKey, Step] = {}
    for event in events:
        if event.event in MESSAGE_EVENTS:
            call = latest.get((event.trace, event.parent))
            if call and not (call.outputs and event.inputs):
                call.inputs, call.outputs = call.inputs + event.inputs, call.outputs + event.outputs
                call.end = event.end
                _take_in(call, event)
                continue
            latest[event.trace, event.parent], event.event = event, DETAILS
        calls.append(event)
    return calls


def _join_events(events: list[Step], spans: list[Step]) -> None:
    """Merge each event into its span. An event with no span stands in for one."""
    models = {span.key: span for span in spans if span.kind == "model"}
    calls = _Calls()
    for span in spans:
        calls.add(span)
    taken: set[tuple[SpanKey, str]] = set()

    def fits(step: Step, event: Step) -> bool:
        is_free = step.event != event.event and (step.key, event.event) not in taken
        return is_free and _may_be_one_call(step, event, _LEEWAY_NANOSECONDS)

    for event in events:
        if event.kind == "agent":
            continue
        home = None if event.kind == "tool" else models.get((event.trace, event.parent))
        if home := home or calls.nearest(event, fits):
            taken.add((home.key, event.event))
            if home.event:
                home.start, home.end = min(home.start, event.start), max(home.end, event.end)
            _fill(home, event)
        elif event.kind != "other":
            calls.add(event)


def _join_twins(spans: list[Step]) -> None:
    """Merge spans that two libraries made of one call. A model keeps its inner span, and a tool its outer."""
    calls = _Calls()
    for span in sorted(spans, key=lambda span: -span.start if span.kind == "model" else span.start):
        if twin := calls.nearest(span, _are_twins):
            _fill(twin, span)
        else:
            calls.add(span)


def _are_twins(step: Step, other: Step) -> bool:
    if not _may_be_one_call(step, other, leeway=0):
        return False
    if step.kind == "tool":
        ids = {one.call.id for one in (step, other)}
        return step.parent == other.parent and len(ids) == 1 and all(ids)
    if step.library == other.library and step.library in _HARNESSES:
        return False
    is_named = bool(step.call_key) and step.call_key == other.call_key
    if is_named and (step.library != other.library or step.parent == other.id or other.parent == step.id):
        return True
    # Some servers give every reply one id, and one library may well make like calls side by side.
    replies = {reply for one in (step, other) if (reply := _reply_of(one))}
    counts = {one.output_tokens for one in (step, other)} - {None}
    return (is_named or step.library != other.library) and len(replies) <= 1 and len(counts) <= 1


def _may_be_one_call(step: Step, other: Step, leeway: int) -> bool:
    if step.kind != other.kind or step.start >= other.end + leeway or other.start >= step.end + leeway:
        return False
    if step.call_key and other.call_key and step.call_key != other.call_key:
        return False
    return step.kind != "tool" or _agree(step.call, other.call)


def _agree(call: SpanToolCall, other: SpanToolCall) -> bool:
    own, its = (object_in(parsed(one.arguments)) for one in (call, other))
    return call.name == other.name and all(own[key] == its[key] for key in own.keys() & its.keys())


def _reply_of(step: Step) -> str:
    """A step's reply without whitespace, for comparison; empty where it was truncated."""
    said = ((one.content, *(call.name for call in one.calls)) for one in step.outputs)
    return "" if CUT in step.outputs else "".join("".join(map("".join, said)).split())


def _fill(step: Step, other: Step) -> None:
    """Fill in a step's missing fields from another step that reports the same call."""
    if step.kind == "tool":
        call, its = step.call, other.call
        both = object_in(parsed(its.arguments)) | object_in(parsed(call.arguments))
        arguments = text(both) if both else call.arguments or its.arguments
        step.inputs = [
            SpanMessage("assistant", calls=(SpanToolCall(call.id or its.id, call.name, arguments),))
        ]
    else:
        step.inputs = _fuller(step.inputs, other.inputs)
    step.outputs = _fuller(step.outputs, other.outputs)
    step.failed |= other.failed
    step.mark = other.mark if other.mark == "rejected" else step.mark or other.mark
    for name in ("session", "model", "error", "tools", "call_key"):
        setattr(step, name, getattr(step, name) or getattr(other, name))
    for name in _FIGURES:  # The smaller count leaves out the cache, or thinking.
        known = [figure for one in (step, other) if (figure := getattr(one, name)) is not None]
        setattr(step, name, max(known, default=None))
    _take_in(step, other)


def _fuller(own: list[SpanMessage], other: list[SpanMessage]) -> list[SpanMessage]:
    if _fullness(other) <= _fullness(own):
        return own
    has_system = any(said.role == "system" for said in other)
    return [said for said in own if said.role == "system" and said != CUT and not has_system] + other


def _fullness(messages: list[SpanMessage]) -> tuple[bool, bool, bool]:
    talk = [said for said in messages if said.role != "system"]
    has_words = any(said.content or any(call.arguments for call in said.calls) for said in talk)
    return has_words, bool(talk) and CUT not in messages, bool(messages)


def _take_in(step: Step, other: Step) -> None:
    step.parts += (other.key, *other.parts)
    other.empty()

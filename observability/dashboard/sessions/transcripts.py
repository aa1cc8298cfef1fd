"""A page of a transcript, as the rows that a manager reads: each call beside its result."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from agents import models
from agents.calls import Call, calls_in
from agents.text import as_text, shorten, unescaped
from agents.transcript import Message
from observability.analysis.endings import interrupts

MESSAGES_PER_PAGE = 100
# Past this, a row shows the opening and links to the whole text.
MAX_SHOWN = 6000
# Nearly every result is within so many messages of its call.
_NEARBY = 20

SPEAKERS = {
    "harness": "System",
    "user": "User",
    "other_agent": "Another agent",
    "agent": "Agent",
    "tool": "Tool",
}


@dataclass(frozen=True)
class Passage:
    """Some text of a message, cut to what a page can hold."""

    text: str
    number: int
    length: int

    @property
    def cut(self) -> bool:
        return self.length > len(self.text)


@dataclass(frozen=True)
class TranscriptRow:
    """One row of a transcript: a message, or a tool call with its result."""

    speaker: str
    anchors: Sequence[int]
    """The message numbers whose links lead to this row."""
    cited: bool
    elapsed: timedelta | None
    text: Passage | None = None
    reasoning: Passage | None = None
    original: Passage | None = None
    sub_agent: str = ""
    tool: str = ""
    gist: str = ""
    arguments: Passage | None = None
    failed: bool = False
    blocked: bool = False
    from_agent: str = ""
    is_in_charge: bool = False
    """Whether the session's agent works for the agent that wrote this."""
    is_note: bool = False
    """Whether this is the harness telling of an interruption or a rewind."""
    is_rewound: bool = False


def page_holding(number: int) -> int:
    return number // MESSAGES_PER_PAGE + 1


def transcript_rows(
    session: models.Session, numbers: range, cited: Collection[int]
) -> Iterator[TranscriptRow]:
    rewound = _rewound(session, numbers)
    for row in _rows(session, numbers, cited):
        yield replace(row, is_rewound=not rewound.isdisjoint(row.anchors))


def _rewound(session: models.Session, numbers: range) -> set[int]:
    """Those of these messages that the user took back, perhaps some pages later."""
    found: set[int] = set()
    end = session.message_count
    notes = session.messages.filter(number__gt=numbers.start, role="system", rest__has_key="takes_back")
    for note in notes.order_by("-number"):
        if note.number < end:
            end = note.number - note.as_message().rewound
            found.update(number for number in numbers if end <= number < note.number)
    return found


def _rows(session: models.Session, numbers: range, cited: Collection[int]) -> Iterator[TranscriptRow]:
    offset, messages, calls = _with_other_halves(session, numbers)
    answered = {call.result_number: call for call in calls}
    refused = set(session.refusals.values_list("reference", "message"))

    def row_of(
        call: Call, made: Message, leading: Message | None, elapsed: timedelta | None
    ) -> TranscriptRow:
        row = _call_row(call, offset, leading, cited, elapsed)
        return replace(
            row, sub_agent=_sub_agent(made), blocked=(call.refusal, offset + call.number) in refused
        )

    for index, message in enumerate(messages):
        if (number := offset + index) not in numbers:
            continue
        elapsed = _elapsed(session.started_at, message.timestamp)
        speaks = bool(message.content) or not message.tool_calls
        if index in answered and offset + answered[index].number not in numbers:
            yield row_of(answered[index], message, None, elapsed)
        elif speaks and index not in answered:
            yield TranscriptRow(
                SPEAKERS[message.speaker],
                [number],
                number in cited,
                elapsed,
                sub_agent=_sub_agent(message),
                text=_passage(message.content, number),
                reasoning=_passage(message.reasoning, number),
                original=_passage(message.original, number) if message.original != message.content else None,
                failed=bool(message.is_error),
                from_agent=message.from_agent if message.speaker == "other_agent" else "",
                is_in_charge=message.role == "user",
                is_note=bool(message.rewound) or interrupts(message),
            )
        for place, call in enumerate(call for call in calls if call.number == index):
            leads = place == 0 and not speaks
            yield row_of(call, message, message if leads else None, elapsed)


def _with_other_halves(session: models.Session, numbers: range) -> tuple[int, list[Message], list[Call]]:
    """A page's messages and enough around them to join each call and result, with the number of the first."""
    for margin in (_NEARBY, session.message_count):
        offset = max(0, numbers.start - margin)
        stored = session.messages.filter(number__gte=offset, number__lt=numbers.stop + margin)
        messages = [message.as_message() for message in stored.order_by("number")]
        calls = calls_in(messages)
        results = {index for index, message in enumerate(messages) if message.role == "tool"}
        alone = results - {call.result_number for call in calls} | {
            one.number for one in calls if not one.result
        }
        if len(messages) == session.message_count or not any(offset + index in numbers for index in alone):
            break
    return offset, messages, calls


def _call_row(
    call: Call, offset: int, leading: Message | None, cited: Collection[int], elapsed: timedelta | None
) -> TranscriptRow:
    """A tool call's row. `leading` is the message that made the call, where it has no row of its own."""
    made, *answered = (offset + number for number in call.messages)
    arguments = _arguments_of(call)
    result = call.result.content if call.result else None
    return TranscriptRow(
        "Tool",
        [made, *answered] if leading else answered,
        (answered[0] if answered else made) in cited,
        elapsed,
        text=_passage(result, answered[0]) if answered else None,
        reasoning=_passage(leading.reasoning, made) if leading else None,
        tool=call.name,
        gist=" → ".join(
            shorten(unescaped(part[:2000]), 90) for part in (", ".join(arguments), result) if part
        ),
        arguments=_passage("\n".join(arguments), made),
        failed=call.failed,
    )


def _arguments_of(call: Call) -> list[str]:
    named = [f"{name}: {as_text(value)}" for name, value in call.arguments.items()]
    return named or ([] if call.made.arguments == "{}" else [call.made.arguments])


def _sub_agent(message: Message) -> str:
    return as_text((message.model_extra or {}).get("agent") or "")


def _passage(text: str | None, number: int) -> Passage | None:
    text = unescaped(text or "")
    return Passage(text[:MAX_SHOWN], number, len(text)) if text else None


def _elapsed(start: datetime, moment: datetime | None) -> timedelta | None:
    return moment - start if moment and moment >= start else None


def whole_text(message: Message) -> str:
    parts = [
        message.reasoning and f"Reasoning:\n{message.reasoning}",
        message.original and f"As typed:\n{message.original}",
        message.content,
        *("\n".join([f"Calls {made.name}:", *_arguments_of(Call(made, 0))]) for made in message.tool_calls),
    ]
    return "\n\n".join(part for part in parts if part)

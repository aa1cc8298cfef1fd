"""The signals that drift takes from one session."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NotRequired, TypedDict

from agents.calls import Call, calls_in
from agents.text import shorten
from agents.transcript import Transcript

HABITS = {"method": 512, "wording": 512, "phrasing": 256}
"""Each habit is a set of traits, hashed into this many bits."""

_MAX_TOOLS = 20
_MAX_TOOL_NAME = 80
_MAX_CALLS = 60
_MAX_ARGUMENTS = 20
_MAX_TEXT = 600
_MAX_WORDS = 60
_EXCERPT_CALLS = 6
_EXCERPT_ARGUMENTS = 6
_EXCERPT_WORDS = 20
_MAX_WORD_LENGTH = 24

# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d\u3040-\u30ff\u3400-\u9fff]+|\d+|[^\w ]")
_DIGITS = re.compile(r"\d+")


class NamedTraits(TypedDict):
    """Some of a session's traits by name, since a hash cannot be shown to a manager."""

    calls: list[list[str]]
    """The first few calls, each a tool and then the names of its arguments."""
    words: str
    opening: str


class Signals(TypedDict):
    """What drift keeps of one session, as plain JSON.

    It is independent of every other session. What was not sent is left out.
    """

    measures: dict[str, float]
    tools: list[str] | None
    """The tools used; None without a transcript, where they are unknown."""
    habits: dict[str, str]
    excerpt: NotRequired[NamedTraits]


def signals_of(transcript: Transcript) -> Signals:
    calls = calls_in(transcript.messages)
    replies = [said.content for said in transcript.messages if said.role == "assistant" and said.content]
    measures = _reported(transcript)
    tools = None
    if transcript.messages:
        measures |= _observed(calls, replies)
        used = Counter(shorten(call.name, _MAX_TOOL_NAME) for call in calls)
        tools = sorted(name for name, _ in used.most_common(_MAX_TOOLS))
    elif transcript.summary:
        replies = [" ".join(transcript.summary.outcomes + transcript.summary.key_decisions)]
    traits = {
        "method": _method(calls[:_MAX_CALLS]),
        "wording": _words(replies),
        "phrasing": _phrasing(replies),
    }
    return {
        "measures": {name: round(float(value), 4) for name, value in measures.items() if value is not None},
        "tools": tools,
        "habits": {habit: _bits(traits[habit], habit) for habit in HABITS},
        "excerpt": _excerpt(calls, replies),
    }


def wordless(excerpt: NamedTraits) -> NamedTraits:
    return {"calls": excerpt["calls"], "words": "", "opening": ""}


def order_trait(first: str, second: str) -> str:
    return f"{first}>{second}"


def argument_trait(tool: str, argument: str) -> str:
    return f"{tool}.{argument}"


def opening_trait(opening: str) -> str:
    return f"^{opening}"


def place_of(trait: str, habit: str) -> int:
    """A trait's column within its habit's bits, which are written highest first."""
    return HABITS[habit] - 1 - zlib.crc32(trait.encode(errors="replace")) % HABITS[habit]


def _excerpt(calls: Sequence[Call], replies: Sequence[str]) -> NamedTraits:
    named = ([call.name, *sorted(call.arguments)[:_EXCERPT_ARGUMENTS]] for call in calls[:_EXCERPT_CALLS])
    said = [word for word in dict.fromkeys(_words(replies)) if 3 < len(word) <= _MAX_WORD_LENGTH]
    opening = _words([replies[-1][:80]])[:2] if replies else []
    return {
        "calls": [[name[:_MAX_TOOL_NAME] for name in names] for names in named],
        "words": " ".join(said[:_EXCERPT_WORDS]),
        "opening": " ".join(takewhile(lambda word: word.isalpha() and word.isascii(), opening)),
    }


def _reported(transcript: Transcript) -> dict[str, float | None]:
    measures: dict[str, float | None] = {"tokens": transcript.usage.tokens}
    if transcript.started_at and transcript.ended_at and transcript.ended_at >= transcript.started_at:
        measures["duration"] = (transcript.ended_at - transcript.started_at).total_seconds()
    if summary := transcript.summary:
        measures["confidence"] = summary.confidence
        measures["escalations"] = None if summary.escalations is None else summary.escalations > 0
        measures["decisions"] = len(summary.key_decisions)
    return measures


def _observed(calls: Sequence[Call], replies: Sequence[str]) -> dict[str, float | None]:
    return {
        "steps": len(calls),
        "errors": any(call.failed for call in calls),
        "repeats": len({(call.name, call.made.arguments) for call in calls}) < len(calls),
        "reply_length": fmean(map(len, replies)) if replies else None,
    }


def _method(calls: Sequence[Call]) -> Iterator[str]:
    """Traits for which tools the agent calls, in what order, and with which arguments."""
    names = [call.name for call in calls]
    yield from names
    yield from (order_trait(first, second) for first, second in pairwise(["", *names, ""]))
    for call in calls:
        arguments = sorted(call.arguments)[:_MAX_ARGUMENTS]
        yield f"{call.name}({','.join(arguments)})"
        yield from (argument_trait(call.name, argument) for argument in arguments)


def _words(replies: Sequence[str]) -> list[str]:
    text = " ".join(reply[:_MAX_TEXT] for reply in reversed(replies[-3:]))
    return _WORD.findall(_DIGITS.sub("0", text[:_MAX_TEXT].lower()))[:_MAX_WORDS]


def _phrasing(replies: Sequence[str]) -> Iterator[str]:
    """Traits for how the last reply opens and closes, which depends less on the task than its middle does."""
    if not replies:
        return
    opening, closing = _words([replies[-1][:80]]), _words([replies[-1][-40:]])
    yield f"<{replies[-1][:1]}"
    yield from (opening_trait(" ".join(opening[:length])) for length in (1, 2))
    yield from (" ".join(closing[-length:]) + "$" for length in (1, 2))


def _bits(traits: Iterable[str], habit: str) -> str:
    width, places = HABITS[habit], {place_of(trait, habit) for trait in traits}
    return sum(1 << width - 1 - place for place in places).to_bytes(width // 8).hex()

"""A model's reasoning, told apart from its answer."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from agents.readers.values import Json, first_of, objects_in, paragraphs, text_in

_TAGS = "think|thinking|thought|reasoning"
_OPENING = re.compile(rf"\s*<({_TAGS})>", re.IGNORECASE)
_UNQUOTED_CLOSING = re.compile(rf"""</(?:{_TAGS})>(?!["'`”’])""", re.IGNORECASE)
_OBJECT_OPENING = re.compile(r'\{\s*"')
_MAX_OBJECTS = 200
_SMALL_REASONER = re.compile(r"gpt-[\d.]+-luna")


class Thought(NamedTuple):
    reasoning: str
    answer: str


class Reasoning(NamedTuple):
    text: str = ""
    format: str | None = None
    """Where the provider put it."""


def judging_effort(model: str) -> str | None:
    """How hard it should reason as a judge. None leaves that to the model."""
    return "low" if _SMALL_REASONER.search(model) else None


def reasoning_in(message: Json) -> Reasoning:
    """From a chat message in any of the OpenAI-compatible dialects."""
    for key in ("reasoning_content", "reasoning"):
        if text := text_in(message.get(key)).strip():
            return Reasoning(text, key)
    details = objects_in(message.get("reasoning_details"))
    if text := paragraphs(*(first_of(one, "text", "summary") for one in details)) or "":
        return Reasoning(text, "reasoning_details")
    if text := thinking_apart(text_in(message.get("content"))).reasoning:
        return Reasoning(text, "thinking_tags")
    return Reasoning()


def thinking_apart(text: str, *, opening_optional: bool = True) -> Thought:
    """Thinking that is never closed leaves no answer. Some chat templates swallow the opening tag."""
    thoughts, start = [], 0
    while opening := _OPENING.match(text, start):
        closing = re.compile(f"</{opening[1]}>", re.IGNORECASE).search(text, opening.end())
        thoughts.append(text[opening.end() : closing.start() if closing else None].strip())
        start = closing.end() if closing else len(text)
    if thoughts:
        return Thought("\n\n".join(thoughts).strip(), text[start:].strip())
    if opening_optional and (closings := list(_UNQUOTED_CLOSING.finditer(text))):
        spans = [span for span, _ in json_objects(text)]
        for closing in closings:
            if not any(closing.start() in span for span in spans):
                return Thought(text[: closing.start()].strip(), text[closing.end() :].strip())
    return Thought("", text.strip())


def json_objects(text: str) -> Iterator[tuple[range, dict[str, Any]]]:
    """Each outermost JSON object among other text, with where it stands."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in islice(_OBJECT_OPENING.finditer(text), _MAX_OBJECTS):
        if opening.start() < end:
            continue
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        yield range(opening.start(), end), value

"""A model's reasoning, told apart from its answer."""

import re
from typing import NamedTuple

from agents.fields import content_as_text
from agents.text import as_text
from agents.text.thinking import thinking_apart
from agents.text.values import Json, first_of, objects_in, text_in

_SMALL_REASONER = re.compile(r"gpt-[\d.]+-luna")


class Reasoning(NamedTuple):
    """A model's reasoning in one message."""

    text: str = ""
    format: str | None = None
    """Where the provider put it."""


def judging_effort(model: str) -> str | None:
    """How hard a model should reason as a judge. None leaves that to the model."""
    return "low" if _SMALL_REASONER.search(model) else None


def reasoning_in(message: Json, *, tagged: bool = True) -> Reasoning:
    """The reasoning in a chat message of any dialect, each text once. `tagged` includes think tags."""
    details = (first_of(one, "text", "summary") for one in objects_in(message.get("reasoning_details")))
    parts = (first_of(one, "thinking", "text") for one in objects_in(message.get("content")) if _thinks(one))
    in_tags = thinking_apart(text_of(message), anywhere=True).reasoning if tagged else ""
    found = [
        *((key, message.get(key)) for key in ("reasoning_content", "reasoning")),
        *(("reasoning_details", text) for text in details),
        *(("thinking_tags", content_as_text(text, may_be_data=False)) for text in (*parts, in_tags)),
    ]
    reasoning = Reasoning()
    for where, text in found:  # One key can hold a summary, and another the whole trace.
        if (text := text_in(text).strip()) not in reasoning.text:
            reasoning = Reasoning(f"{reasoning.text}\n\n{text}".lstrip(), reasoning.format or where)
    return reasoning


def text_of(message: Json) -> str:
    """A message's text, with any think tags. Anthropic and Mistral send parts, of which some are thinking."""
    if isinstance(content := message.get("content"), list):
        content = "".join(text_in(part.get("text")) for part in objects_in(content) if not _thinks(part))
    return as_text(content or message.get("refusal") or "")


def _thinks(part: Json) -> bool:
    return part.get("type") == "thinking"

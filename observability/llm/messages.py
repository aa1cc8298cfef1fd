"""Prompts, replies and errors, and separating a model's reasoning from its answer."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from agents.fields import content_as_text
from agents.text import as_text
from agents.text.thinking import thinking_apart
from agents.text.values import Json, first_of, objects_in, text_in

_SMALL_REASONER = re.compile(r"gpt-[\d.]+-luna")


@dataclass(frozen=True)
class Prompt:
    """One question for a model: a system prompt and a user message."""

    system: str
    user: str
    max_tokens: int = 1024

    @property
    def messages(self) -> list[dict[str, Any]]:
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": self.user}]

    def digest(self, model: str) -> str:
        """A hash of the prompt and the model, the same in any process.

        Its 64 characters fit a batch's key.
        """
        return hashlib.sha256(
            json.dumps([model, self.system, self.user, self.max_tokens]).encode()
        ).hexdigest()


@dataclass(frozen=True)
class Reply:
    """A model's reply to a prompt, with its usage and cost."""

    text: str
    """The text as the model wrote it, with any think tags."""
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    cut_off: bool = False
    refused: bool = False
    """The model or its provider's filter declined. That is still paid for, so it is no ModelError."""
    reasoning: str = ""
    """What the provider sent beside the text."""

    def as_record(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(eq=False)
class ModelError(Exception):
    """A model call failed, and gave no reply."""

    cause: str
    """The cause, fit to store and show: it never holds a key."""
    retryable: bool = False
    """Whether the same call may succeed later with nothing changed."""
    account_wide: bool = False
    """Every other call would fail in the same way."""
    refused: bool = False
    """This prompt was turned down, and another might be taken."""
    too_long: bool = False
    """A shorter prompt might be taken."""
    may_be_billed: bool = False
    """As after a timeout, the provider may have done the work all the same."""
    over_budget: bool = False
    """The daily budget has no room for it, so it was not sent."""
    budget_spent: bool = False
    """Today's budget is gone, so it can wait for tomorrow's."""
    queue_full: bool = False
    """A smaller batch might be taken, or this one once others have ended."""

    def __post_init__(self) -> None:
        self.refused |= self.too_long
        self.over_budget |= self.budget_spent

    @property
    def is_an_outage(self) -> bool:
        """Whether the fault is the provider's or the account's, and not this prompt's."""
        return not (self.refused or self.over_budget)

    def __str__(self) -> str:
        return self.cause


Answer = Reply | ModelError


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

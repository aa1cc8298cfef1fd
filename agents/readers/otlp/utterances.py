"""A transcript's messages while they are being put together."""

import json
from collections.abc import Hashable
from dataclasses import dataclass, field

from agents.readers.otlp.lineage import Node
from agents.readers.otlp.span import parsed
from agents.readers.otlp.steps import Invocation, Said


@dataclass(slots=True, eq=False)
class ToolUse:
    """A tool call and what came of it."""

    call: Invocation
    trace: str
    seen: Said | None = None
    """The result as the model was shown it."""
    ran: Node | None = None


@dataclass(slots=True, eq=False)
class Utterance:
    """A transcript's message while it is being put together."""

    role: str
    order: int
    """The start of the span that brought it."""
    at: int = 0
    """When it was said; 0 for history from before the first span."""
    agent: str = ""
    content: str = ""
    reasoning: str = ""
    call_id: str = ""
    uses: list[ToolUse] = field(default_factory=list)


def likeness(call: Invocation) -> Hashable:
    """A key that is equal for two calls that differ only in their ids and the spelling of their JSON."""
    try:
        return call.name, json.dumps(parsed(call.arguments or "{}"), sort_keys=True)
    except RecursionError:
        return call.name, call.arguments

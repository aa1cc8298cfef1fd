"""OpenTelemetry: `wire` decodes spans and log events, a convention makes each a step, and steps sessions."""

from collections.abc import Iterable, Iterator
from typing import Any

from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.conversations import conversations_in
from agents.readers.otlp.steps import SpanMessage, Step
from agents.readers.otlp.transcripts import record_of
from agents.readers.otlp.wire import is_protobuf_request, saved_spans
from agents.readers.problems import BadInputError, Problem

__all__ = ["is_protobuf_request", "sessions_in_requests"]


def sessions_in_requests(bodies: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """Native session records from saved export requests: protobuf or JSON, in any order."""
    steps: list[Step] = []
    # Every model span repeats the history, so one copy of each message is shared between them.
    copies: dict[SpanMessage, SpanMessage] = {}
    tools: dict[str, str] = {}
    for body in bodies:
        found, refusals = steps_in(saved_spans(body))
        if refusals:
            raise BadInputError(Problem(refusals[0]))
        for step in found:
            step.inputs = [copies.setdefault(said, said) for said in step.inputs]
            step.tools = tools.setdefault(step.tools, step.tools)
        steps += found
    return map(record_of, conversations_in(steps))

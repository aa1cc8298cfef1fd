"""Export requests that were saved to files, and so have no content type."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from agents.readers.otlp.conventions import steps_in
from agents.readers.otlp.conversations import conversations_in
from agents.readers.otlp.span import Span
from agents.readers.otlp.steps import SpanMessage, Step
from agents.readers.otlp.transcripts import record_of
from agents.readers.otlp.wire import logs_in_protobuf, spans_in_json, spans_in_protobuf
from agents.readers.problems import BadInputError, Problem
from agents.text.values import Json

_PROTOBUF_OPENING = b"\n"


def sessions_in_requests(bodies: Iterable[bytes]) -> Iterator[Json]:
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


def saved_spans(body: bytes) -> Iterator[Span]:
    """The spans or log records in a body that came with no content type."""
    if not body.startswith(_PROTOBUF_OPENING):
        return spans_in_json(body)
    return logs_in_protobuf(body) if not _holds_spans(body) and _holds_logs(body) else spans_in_protobuf(body)


def is_protobuf_request(body: bytes) -> bool:
    """Whether a body is an OTLP request. Protobuf has no signature, so all of it must be read."""
    return body.startswith(_PROTOBUF_OPENING) and (_holds_spans(body) or _holds_logs(body))


def _holds_spans(body: bytes) -> bool:
    with suppress(BadInputError):
        return any(span.trace for span in spans_in_protobuf(body))
    return False


def _holds_logs(body: bytes) -> bool:
    with suppress(BadInputError):
        return any(record.start for record in logs_in_protobuf(body))
    return False

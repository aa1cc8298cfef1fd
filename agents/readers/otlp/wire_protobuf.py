"""OTLP's binary encoding."""

from collections.abc import Iterable, Iterator
from typing import Any

from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from agents.readers.otlp.limits import refuse_crowded
from agents.readers.otlp.span import Attributes, Event, Span
from agents.readers.problems import BadInputError, Problem

TRACE_ID_BYTES = 16
SPAN_ID_BYTES = 8

# A small field has one of these for its length, and text has few of them.
_SMALL_LENGTHS = bytes(range(32))


def hex_id(raw: bytes, size: int) -> str:
    return raw.hex() if len(raw) == size and any(raw) else ""


def spans_in_protobuf(body: bytes) -> Iterator[Span]:
    refuse_crowded(body, _SMALL_LENGTHS)
    try:
        request = ExportTraceServiceRequest.FromString(body)
    except (DecodeError, UnicodeDecodeError):
        raise BadInputError(Problem("is not an OTLP trace export request in protobuf", "body")) from None
    for source in request.resource_spans:
        resource = _attributes(source.resource.attributes)
        for scope in source.scope_spans:
            for span in scope.spans:
                yield Span(
                    trace=hex_id(span.trace_id, TRACE_ID_BYTES),
                    id=hex_id(span.span_id, SPAN_ID_BYTES),
                    parent=hex_id(span.parent_span_id, SPAN_ID_BYTES),
                    name=span.name,
                    start=span.start_time_unix_nano,
                    end=span.end_time_unix_nano,
                    failed=span.status.code == Status.STATUS_CODE_ERROR,
                    status=span.status.message,
                    attributes=_attributes(span.attributes),
                    events=[Event(event.name, _attributes(event.attributes)) for event in span.events],
                    scope=scope.scope.name,
                    resource=resource,
                )


def _attributes(pairs: Iterable[KeyValue]) -> Attributes:
    return {pair.key: pair.value.string_value or _value(pair.value) for pair in pairs}


def _value(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case None:
            return None
        case "array_value":
            return [_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case "bytes_value":
            return value.bytes_value.decode(errors="replace")
        case kind:
            return getattr(value, kind)

"""OTLP's binary encoding."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from agents.readers.otlp.limits import refuse_crowded
from agents.readers.otlp.span import Attributes, Event, LogRecord, Span
from agents.readers.problems import BadInputError, Problem

TRACE_ID_BYTES = 16
SPAN_ID_BYTES = 8

_Request = TypeVar("_Request", bound=Message)

# A small field has one of these for its length, and text has few of them.
_SMALL_LENGTHS = bytes(range(32))


def hex_id(raw: bytes, size: int) -> str:
    return raw.hex() if len(raw) == size and any(raw) else ""


def spans_in_protobuf(body: bytes) -> Iterator[Span]:
    for source in _request(ExportTraceServiceRequest, body, "trace").resource_spans:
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


def logs_in_protobuf(body: bytes) -> Iterator[LogRecord]:
    for source in _request(ExportLogsServiceRequest, body, "logs").resource_logs:
        resource = _attributes(source.resource.attributes)
        for scope in source.scope_logs:
            for record in scope.log_records:
                yield LogRecord.of(
                    (hex_id(record.trace_id, TRACE_ID_BYTES), hex_id(record.span_id, SPAN_ID_BYTES)),
                    record.time_unix_nano or record.observed_time_unix_nano,
                    Event(record.event_name, _attributes(record.attributes)),
                    _value(record.body),
                    scope.scope.name,
                    resource,
                )


def _request(kind: type[_Request], body: bytes, signal: str) -> _Request:
    refuse_crowded(body, _SMALL_LENGTHS)
    try:
        return kind.FromString(body)
    except (DecodeError, UnicodeDecodeError):
        raise BadInputError(Problem(f"is not an OTLP {signal} export request in protobuf", "body")) from None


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

"""Decoding OTLP export requests, in protobuf or JSON, into spans and log records."""

import base64
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Status

from agents.readers.otlp.span import Event, LogRecord, Span
from agents.readers.problems import BadInputError, Problem
from agents.text import MAX_NESTING, TOO_DEEP
from agents.text.limits import MAX_BODY_BYTES, MIB
from agents.text.values import Json, label_in, object_in

MAX_SPANS = 100_000
_MAX_MARKS = 4_000_000


TRACE_ID_BYTES = 16
SPAN_ID_BYTES = 8

_Request = TypeVar("_Request", bound=Message)

# A small field has one of these for its length, and text has few of them.
_SMALL_LENGTHS = bytes(range(32))


_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
_SNAKE_CASE = re.compile("_([a-z])")


class TooLargeError(BadInputError):
    """An export request is over a limit. Exporters send 512 spans at a time unless told otherwise."""

    def __init__(self, cause: str) -> None:
        super().__init__(Problem(f"{cause}; send fewer at a time", "body"))


def refuse_crowded(body: bytes, marks: bytes) -> None:
    """Refuse a body with too many value delimiters (`marks`): parsed, an empty object grows 100 times."""
    if len(body) > _MAX_MARKS and len(body) - len(body.translate(None, marks)) > _MAX_MARKS:
        raise TooLargeError(f"holds too many values: the limit is {_MAX_MARKS:,}")


def hex_id(raw: bytes, size: int) -> str:
    return raw.hex() if len(raw) == size and any(raw) else ""


def spans_in_protobuf(body: bytes) -> Iterator[Span]:
    for source in _request(ExportTraceServiceRequest, body, "trace").resource_spans:
        resource = _protobuf_attributes(source.resource.attributes)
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
                    attributes=_protobuf_attributes(span.attributes),
                    events=[
                        Event(event.name, _protobuf_attributes(event.attributes)) for event in span.events
                    ],
                    scope=scope.scope.name,
                    resource=resource,
                )


def logs_in_protobuf(body: bytes) -> Iterator[LogRecord]:
    for source in _request(ExportLogsServiceRequest, body, "logs").resource_logs:
        resource = _protobuf_attributes(source.resource.attributes)
        for scope in source.scope_logs:
            for record in scope.log_records:
                yield LogRecord.of(
                    (hex_id(record.trace_id, TRACE_ID_BYTES), hex_id(record.span_id, SPAN_ID_BYTES)),
                    record.time_unix_nano or record.observed_time_unix_nano,
                    Event(record.event_name, _protobuf_attributes(record.attributes)),
                    _protobuf_value(record.body),
                    scope.scope.name,
                    resource,
                )


def _request(kind: type[_Request], body: bytes, signal: str) -> _Request:
    refuse_crowded(body, _SMALL_LENGTHS)
    try:
        return kind.FromString(body)
    except (DecodeError, UnicodeDecodeError):
        raise BadInputError(Problem(f"is not an OTLP {signal} export request in protobuf", "body")) from None


def _protobuf_attributes(pairs: Iterable[KeyValue]) -> Json:
    return {pair.key: pair.value.string_value or _protobuf_value(pair.value) for pair in pairs}


def _protobuf_value(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case None:
            return None
        case "array_value":
            return [_protobuf_value(item) for item in value.array_value.values]
        case "kvlist_value":
            return _protobuf_attributes(value.kvlist_value.values)
        case "bytes_value":
            return value.bytes_value.decode(errors="replace")
        case kind:
            return getattr(value, kind)


def spans_in_json(body: bytes) -> Iterator[Span]:
    """The spans and log records in OTLP's JSON encoding.

    Protobuf's own JSON parser will not do: it reads hex ids as base64, and refuses a whole request for half
    a surrogate pair in one message.
    """
    refuse_crowded(body, b"{[,")
    for document in _documents(body):
        request = _fields(document, "body")
        request |= object_in(request.get("trace"))  # Tempo's second API; its first has `batches`.
        for source in (*_objects(request, "resourceSpans"), *_objects(request, "batches")):
            for scope, name, resource in _scopes(source, "scopeSpans", "instrumentationLibrarySpans"):
                yield from (_span(span, name, resource) for span in _objects(scope, "spans"))
        for source in _objects(request, "resourceLogs"):
            for scope, name, resource in _scopes(source, "scopeLogs"):
                yield from (_log_record(one, name, resource) for one in _objects(scope, "logRecords"))


def _scopes(source: Json, *keys: str) -> Iterator[tuple[Json, str, Json]]:
    """Each scope with its name and its resource. Grafana still saves scopes under their former name."""
    resource = _attributes(object_in(source.get("resource")))
    for scope in (one for key in keys for one in _objects(source, key)):
        named = object_in(scope.get("scope") or scope.get("instrumentationLibrary"))
        yield scope, label_in(named.get("name")), resource


def _documents(body: bytes) -> Iterator[Any]:
    """The requests in a body: one, or one a line as the Collector's file exporter saves them."""
    try:
        text, at = body.decode(json.detect_encoding(body), "surrogatepass").strip(), 0
        while at < len(text):
            document, at = _DECODER.raw_decode(text, at)
            at = gap.end() if (gap := _SPACE.match(text, at)) else at
            yield document
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}"
        raise BadInputError(Problem(cause, "body", line=error.lineno)) from None
    except RecursionError:
        raise BadInputError(Problem(TOO_DEEP, "body")) from None
    except ValueError:
        raise BadInputError(Problem("is not valid JSON in UTF-8", "body")) from None


def _span(span: Json, scope: str, resource: Json) -> Span:
    status = object_in(span.get("status"))
    return Span(
        trace=_id(span.get("traceId"), TRACE_ID_BYTES),
        id=_id(span.get("spanId"), SPAN_ID_BYTES),
        parent=_id(span.get("parentSpanId"), SPAN_ID_BYTES),
        name=label_in(span.get("name")),
        start=_time(span, "startTimeUnixNano"),
        end=_time(span, "endTimeUnixNano"),
        failed=status.get("code") in (2, "2", "STATUS_CODE_ERROR"),
        status=label_in(status.get("message")),
        attributes=_attributes(span),
        events=[Event(label_in(one.get("name")), _attributes(one)) for one in _objects(span, "events")],
        scope=scope,
        resource=resource,
    )


def _log_record(record: Json, scope: str, resource: Json) -> LogRecord:
    return LogRecord.of(
        (_id(record.get("traceId"), TRACE_ID_BYTES), _id(record.get("spanId"), SPAN_ID_BYTES)),
        _time(record, "timeUnixNano") or _time(record, "observedTimeUnixNano"),
        Event(label_in(record.get("eventName")), _attributes(record)),
        _value(record.get("body"), 0),
        scope,
        resource,
    )


def _fields(value: Any, name: str) -> Json:
    """An object with its keys in the specification's camel case; some tools save protobuf's own names."""
    if not isinstance(value, dict):
        raise BadInputError(Problem("must be an object", name))
    if "_" not in "".join(value):
        return value
    return {_SNAKE_CASE.sub(lambda found: found[1].upper(), key): item for key, item in value.items()}


def _objects(parent: Json, key: str) -> list[Json]:
    items = parent.get(key)
    if not isinstance(items, list | None):
        raise BadInputError(Problem("must be a list", key))
    return [_fields(item, f"{key}[{position}]") for position, item in enumerate(items or [])]


def _id(sent: Any, size: int) -> str:
    """Decode an id from hex, or the base64 that generic protobuf code writes. Their lengths differ."""
    if isinstance(sent, str):
        with suppress(ValueError):
            return hex_id(
                bytes.fromhex(sent) if len(sent) == 2 * size else base64.b64decode(sent, b"-_"), size
            )
    return ""


def _time(span: Json, key: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= (nanoseconds := int(span.get(key) or 0)) < 2**64:
            return nanoseconds
    raise BadInputError(Problem("must be a whole number of nanoseconds since 1970", key))


def _attributes(parent: Json, key: str = "attributes", depth: int = 0) -> Json:
    return {label_in(pair.get("key")): _value(pair.get("value"), depth) for pair in _objects(parent, key)}


def _value(sent: Any, depth: int) -> Any:
    if depth > MAX_NESTING:
        raise BadInputError(Problem(TOO_DEEP.replace("is", "are", 1), "attributes"))
    value = _fields({} if sent is None else sent, "value")
    if "arrayValue" in value:
        return [_value(item, depth + 1) for item in _objects(object_in(value["arrayValue"]), "values")]
    if "kvlistValue" in value:
        return _attributes(object_in(value["kvlistValue"]), "values", depth + 1)
    with suppress(TypeError, ValueError, OverflowError):
        if "intValue" in value:
            return int(value["intValue"])
        if "bytesValue" in value:
            return base64.b64decode(value["bytesValue"], b"-_").decode(errors="replace")
    return value.get("stringValue", value.get("doubleValue", value.get("boolValue")))


def inflated(body: bytes, *, deflate: bool = False) -> bytes:
    """Decompress a request's body, never holding more than the limit in memory."""
    try:
        if deflate:
            inflater = zlib.decompressobj()
            plain = inflater.decompress(body, MAX_BODY_BYTES + 1)
            if not inflater.eof and len(plain) <= MAX_BODY_BYTES:
                raise EOFError
        else:
            plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BODY_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        cause = f"is not valid {'deflate' if deflate else 'gzip'}: it is damaged or cut short"
        raise BadInputError(Problem(cause, "body")) from None
    if len(plain) > MAX_BODY_BYTES:
        raise TooLargeError(f"is over {MAX_BODY_BYTES // MIB} MiB once inflated")
    return plain

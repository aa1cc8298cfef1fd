"""OTLP's JSON encoding.

Protobuf's own JSON parser will not do: it reads hex ids as base64, and refuses a whole request for half
a surrogate pair in one message.
"""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agents.readers.otlp.limits import refuse_crowded
from agents.readers.otlp.span import Attributes, Event, LogRecord, Span, label
from agents.readers.otlp.wire_protobuf import SPAN_ID_BYTES, TRACE_ID_BYTES, hex_id
from agents.readers.problems import BadInputError, Problem
from agents.readers.values import object_in
from agents.text import MAX_NESTING, TOO_DEEP

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")
_SNAKE_CASE = re.compile("_([a-z])")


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


def _scopes(source: Attributes, *keys: str) -> Iterator[tuple[Attributes, str, Attributes]]:
    """Each scope with its name and its resource. Grafana still saves scopes under their former name."""
    resource = _attributes(object_in(source.get("resource")))
    for scope in (one for key in keys for one in _objects(source, key)):
        named = object_in(scope.get("scope") or scope.get("instrumentationLibrary"))
        yield scope, label(named.get("name")), resource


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


def _span(span: Attributes, scope: str, resource: Attributes) -> Span:
    status = object_in(span.get("status"))
    return Span(
        trace=_id(span.get("traceId"), TRACE_ID_BYTES),
        id=_id(span.get("spanId"), SPAN_ID_BYTES),
        parent=_id(span.get("parentSpanId"), SPAN_ID_BYTES),
        name=label(span.get("name")),
        start=_time(span, "startTimeUnixNano"),
        end=_time(span, "endTimeUnixNano"),
        failed=status.get("code") in (2, "2", "STATUS_CODE_ERROR"),
        status=label(status.get("message")),
        attributes=_attributes(span),
        events=[Event(label(one.get("name")), _attributes(one)) for one in _objects(span, "events")],
        scope=scope,
        resource=resource,
    )


def _log_record(record: Attributes, scope: str, resource: Attributes) -> LogRecord:
    return LogRecord.of(
        (_id(record.get("traceId"), TRACE_ID_BYTES), _id(record.get("spanId"), SPAN_ID_BYTES)),
        _time(record, "timeUnixNano") or _time(record, "observedTimeUnixNano"),
        Event(label(record.get("eventName")), _attributes(record)),
        _value(record.get("body"), 0),
        scope,
        resource,
    )


def _fields(value: Any, name: str) -> Attributes:
    """An object with its keys in the specification's camel case; some tools save protobuf's own names."""
    if not isinstance(value, dict):
        raise BadInputError(Problem("must be an object", name))
    if "_" not in "".join(value):
        return value
    return {_SNAKE_CASE.sub(lambda found: found[1].upper(), key): item for key, item in value.items()}


def _objects(parent: Attributes, key: str) -> list[Attributes]:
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


def _time(span: Attributes, key: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if 0 <= (nanoseconds := int(span.get(key) or 0)) < 2**64:
            return nanoseconds
    raise BadInputError(Problem("must be a whole number of nanoseconds since 1970", key))


def _attributes(parent: Attributes, key: str = "attributes", depth: int = 0) -> Attributes:
    return {label(pair.get("key")): _value(pair.get("value"), depth) for pair in _objects(parent, key)}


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

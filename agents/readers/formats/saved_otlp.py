"""Saved OTLP traces and logs: one request a file, or as the Collector or Tempo writes them.

Their reader is imported late, since protobuf is slow to load and seldom needed.
"""

import json
from collections.abc import Iterable, Iterator

from agents.readers.format import Format
from agents.readers.problems import Problem
from agents.readers.records import Record
from agents.text.values import Json, object_in, objects_in

_SIGNALS = {"resourceSpans", "resource_spans", "resourceLogs", "resource_logs"}
_SCOPES = {"scopeSpans", "instrumentationLibrarySpans"}
_LENGTH_BYTES = 4


def may_be_protobuf(opening: bytes) -> bool:
    """Whether bytes open like OTLP protobuf. Its first tag is also a line feed; no text has the second."""
    is_framed = opening[:1] == b"\0" and opening[_LENGTH_BYTES : _LENGTH_BYTES + 1] == b"\n"
    return (opening.startswith(b"\n") or is_framed) and b"\x12" in opening


def records_in_protobuf(data: bytes) -> Iterator[Record | Problem]:
    from agents.readers.otlp.saved import is_protobuf_request

    for body in [data] if data.startswith(b"\n") else _framed(data):
        if is_protobuf_request(body):
            yield Record({"resourceSpans": body}, line=0)
        else:
            yield Problem(
                "is not a whole OTLP request of traces or logs; it may be cut short", unfinished=True
            )
            return


def _framed(data: bytes) -> Iterator[bytes]:
    """Split a Collector file into requests, each of which has a length prefix."""
    at = 0
    while at < len(data):
        start = at + _LENGTH_BYTES
        at = start + int.from_bytes(data[at:start])
        yield data[start:at]


def _read(requests: Iterable[Json]) -> Iterator[Json]:
    from agents.readers.otlp.saved import sessions_in_requests

    return sessions_in_requests(map(_body, requests))


def _body(request: Json) -> bytes:
    spans = request.get("resourceSpans")
    return spans if isinstance(spans, bytes) else json.dumps(request).encode()


def _has_spans_or_logs(value: Json) -> bool:
    in_batches = any(batch.keys() & _SCOPES for batch in objects_in(value.get("batches")))
    return in_batches or bool(value.keys() & _SIGNALS) or "resourceSpans" in object_in(value.get("trace"))


def _ties(request: Json) -> list[str]:
    """One key for all requests, since any span may name the session of any other."""
    if not _has_spans_or_logs(request):
        return []
    _read([request])  # Validate now, so that a bad request is reported by file and line, and fails alone.
    return ["all"]


FORMAT = Format(lambda value: "resourceMetrics" in value or _has_spans_or_logs(value), _read, ties=_ties)

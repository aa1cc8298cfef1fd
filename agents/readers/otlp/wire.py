"""Decoding OTLP export requests, in protobuf or JSON, into spans and log records."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress

from agents.limits import MAX_BODY_BYTES, MIB
from agents.readers.otlp.limits import TooLargeError
from agents.readers.otlp.span import Span
from agents.readers.otlp.wire_json import spans_in_json
from agents.readers.otlp.wire_protobuf import logs_in_protobuf, spans_in_protobuf
from agents.readers.problems import BadInputError, Problem

_PROTOBUF_OPENING = b"\n"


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

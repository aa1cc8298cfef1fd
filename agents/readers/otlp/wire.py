"""Export requests to spans, whatever the encoding."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from agents.readers.otlp.limits import MAX_BYTES, TooLargeError
from agents.readers.otlp.span import Span
from agents.readers.otlp.wire_json import spans_in_json
from agents.readers.otlp.wire_protobuf import spans_in_protobuf
from agents.readers.problems import BadInputError, Problem

GZIP_MAGIC = b"\x1f\x8b"

_PROTOBUF_OPENING = b"\n"
_JSON_OPENING = re.compile(r'\s*\{\s*"resource(Spans|_spans)"\s*:')


def inflated(body: bytes, *, deflate: bool = False) -> bytes:
    """Never holds more than the limit, however far the body would go on."""
    try:
        if deflate:
            inflater = zlib.decompressobj()
            plain = inflater.decompress(body, MAX_BYTES + 1)
            if not inflater.eof and len(plain) <= MAX_BYTES:
                raise EOFError
        else:
            plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        cause = f"is not valid {'deflate' if deflate else 'gzip'}: it is damaged or cut short"
        raise BadInputError(Problem(cause, "body")) from None
    if len(plain) > MAX_BYTES:
        raise TooLargeError("is over 64 MiB once inflated")
    return plain


def saved_spans(body: bytes) -> Iterator[Span]:
    """For a body that came with no content type."""
    if body.startswith(GZIP_MAGIC):
        body = inflated(body)
    # Protobuf opens with the byte of a line feed, and its next byte can be that of a brace.
    looks_like_json = not body.startswith(_PROTOBUF_OPENING) or _opens_as_json(body)
    return spans_in_json(body) if body and looks_like_json else spans_in_protobuf(body)


def is_otlp_request(body: bytes) -> bool:
    """JSON is known by its opening; protobuf, which has no signature, only by reading all of it."""
    with suppress(BadInputError):
        if body.startswith(GZIP_MAGIC):
            body = inflated(body)
        if _opens_as_json(body):
            return True
        return body.startswith(_PROTOBUF_OPENING) and any(span.trace for span in spans_in_protobuf(body))
    return False


def _opens_as_json(body: bytes) -> bool:
    return bool(_JSON_OPENING.match(body[:1024].decode(json.detect_encoding(body), "replace")))

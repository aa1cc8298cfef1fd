"""Request bodies that are read by the same code as files, and so get the same errors."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from ninja.errors import HttpError

from agents.readers.lines import PIECE_CHARACTERS, is_bomb, lines_of
from agents.readers.problems import BadInputError, Problem
from agents.readers.records import Record, records_in
from agents.text.limits import MAX_BODY_BYTES, MAX_SESSIONS_A_POST
from observability.scoring.backlog import WAIT_SECONDS, BacklogFullError

_long_post = Lock()


def records_sent(request: HttpRequest) -> list[Record]:
    if not request.body.strip():
        raise BadInputError(Problem("is empty; send JSON", "body"))
    found = _records_of(io.BytesIO(request.body), MAX_SESSIONS_A_POST + 1)
    if len(found) > MAX_SESSIONS_A_POST:
        raise HttpError(
            413, f"body: is over the limit of {MAX_SESSIONS_A_POST:,} records; send fewer at a time"
        )
    return _valid(found)


@contextmanager
def sessions_sent(request: HttpRequest) -> Iterator[list[Record]]:
    """Yield the posted sessions. A lone one may exceed the body limit; to bound memory, one at a time."""
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal() or int(length) <= MAX_BODY_BYTES:
        yield records_sent(request)
        return
    if not _long_post.acquire(blocking=False):
        raise BacklogFullError(
            f"Another long session is being stored. Send it again in {WAIT_SECONDS} seconds."
        )
    try:
        with TemporaryFile() as body:
            shutil.copyfileobj(request, body)
            found = _records_of(body, 2)
        if len(found) != 1:
            raise RequestDataTooBig
        yield _valid(found)
    finally:
        _long_post.release()


def _records_of(body: IO[bytes], most: int) -> list[Record | Problem]:
    if is_bomb(body, MAX_BODY_BYTES):
        raise RequestDataTooBig
    return list(islice(records_in(lines_of(body, PIECE_CHARACTERS)), most))


def _valid(found: list[Record | Problem]) -> list[Record]:
    if problems := [item for item in found if isinstance(item, Problem)]:
        raise BadInputError(*problems)
    return [item for item in found if isinstance(item, Record)]


def openapi_body(description: str, example: Any) -> dict[str, Any]:
    """OpenAPI for a body that is one object or an array of them."""
    one = {"type": "object"}
    content = {"schema": {"oneOf": [one, {"type": "array", "items": one}]}, "example": example}
    return {
        "requestBody": {
            "required": True,
            "description": description,
            "content": {"application/json": content},
        }
    }

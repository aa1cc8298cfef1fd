"""Request bodies that are read by the same code as files, and so get the same errors."""

import io
from itertools import islice
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from ninja.errors import HttpError

from agents.limits import MAX_BODY_BYTES, MAX_SESSIONS_A_POST
from agents.readers.lines import PIECE_CHARACTERS, lines_of
from agents.readers.packing import is_bomb
from agents.readers.problems import BadInputError, Problem
from agents.readers.records import Record, records_in


def records_sent(request: HttpRequest) -> list[Record]:
    if not request.body.strip():
        raise BadInputError(Problem("is empty; send JSON", "body"))
    body = io.BytesIO(request.body)
    if is_bomb(body, MAX_BODY_BYTES):
        raise RequestDataTooBig
    found = list(islice(records_in(lines_of(body, PIECE_CHARACTERS)), MAX_SESSIONS_A_POST + 1))
    if len(found) > MAX_SESSIONS_A_POST:
        raise HttpError(
            413, f"body: is over the limit of {MAX_SESSIONS_A_POST:,} records; send fewer at a time"
        )
    if problems := [item for item in found if isinstance(item, Problem)]:
        raise BadInputError(*problems)
    return [item for item in found if isinstance(item, Record)]


def documented(description: str, example: Any) -> dict[str, Any]:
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
